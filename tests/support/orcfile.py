"""Writes sparse ORC files: a valid header and tail around stripes that are only holes.

Planners never read stripe data, so a file of terabytes costs one disk block.

    write_orc(path, "struct<id:bigint,name:string>", [Stripe(64 << 20, rows=1000)] * 4)
"""

from __future__ import annotations

import re
import struct
import zlib
from dataclasses import dataclass, field
from pathlib import Path

MAGIC = b"ORC"
KINDS = (
    *("boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "string", "binary", "timestamp"),
    *("array", "map", "struct", "uniontype", "decimal", "date", "varchar", "char", "timestamp_instant"),
)
CODECS = ("NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD", "BROTLI")
INTEGERS = ("tinyint", "smallint", "int", "bigint")
STRINGS = ("string", "varchar", "char")


@dataclass
class Stats:
    """One column's statistics. A field that is None is left out of the file.

    Bounds are ints (days for a date, UTC milliseconds for a timestamp), floats, or text for
    strings and decimals. `total` is the sum: of lengths for strings and binary, of trues for
    booleans. With `typed` off, only the count and `has_null` are written.
    """

    count: int | None = None
    minimum: object = None
    maximum: object = None
    total: object = None
    has_null: bool | None = False
    typed: bool = True


@dataclass
class Stripe:
    """`length` bytes in all, after `padding` unused bytes. `stats` is as for `write_orc`."""

    length: int
    rows: int = 1000
    padding: int = 0
    stats: dict | None = None


@dataclass
class Column:
    """A node of the type tree. `name` is the dotted path from the root, whose name is empty."""

    id: int
    name: str
    kind: str
    parameters: list = field(default_factory=list)
    children: list = field(default_factory=list)
    field_names: list = field(default_factory=list)


def parse_schema(schema):
    """Returns the columns of a Hive type string in ORC's order, so that a column's id is its index."""
    tokens = re.findall(r"`[^`]*`|\w+|\S", schema)[::-1]
    columns = []

    def parse(name):
        column = Column(len(columns), name, tokens.pop().lower())
        columns.append(column)
        if tokens and tokens[-1] == "(":
            while tokens.pop() != ")":
                column.parameters.append(int(tokens.pop()))
        elif tokens and tokens[-1] == "<":
            while tokens.pop() != ">" and tokens[-1] != ">":
                child = str(len(column.children))
                if column.kind == "struct":
                    child = tokens.pop().strip("`")
                    column.field_names.append(child)
                    tokens.pop()
                column.children.append(parse(f"{name}.{child}" if name else child))
        return column.id

    parse("")
    return columns


def _varint(value):
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)


def _unsigned(tag, value):
    return b"" if value is None else _varint(tag << 3) + _varint(int(value))


def _signed(tag, value):
    return b"" if value is None else _unsigned(tag, value << 1 ^ value >> 63)


def _double(tag, value):
    return b"" if value is None else _varint(tag << 3 | 1) + struct.pack("<d", value)


def _bytes(tag, value):
    if value is None:
        return b""
    data = value if isinstance(value, bytes) else str(value).encode()
    return _varint(tag << 3 | 2) + _varint(len(data)) + data


def _packed(tag, values):
    return _bytes(tag, b"".join(map(_varint, values))) if values else b""


def _typed_stats(kind, stats):
    low, high, total = stats.minimum, stats.maximum, stats.total
    if kind in INTEGERS:
        return _bytes(2, _signed(1, low) + _signed(2, high) + _signed(3, total))
    if kind in ("float", "double"):
        return _bytes(3, _double(1, low) + _double(2, high) + _double(3, total))
    if kind in STRINGS:
        return _bytes(4, _bytes(1, low) + _bytes(2, high) + _signed(3, total))
    if kind == "boolean":
        return _bytes(5, _packed(1, [total or 0]))
    if kind == "decimal":
        return _bytes(6, _bytes(1, low) + _bytes(2, high) + _bytes(3, total))
    if kind == "date":
        return _bytes(7, _signed(1, low) + _signed(2, high))
    if kind == "binary":
        return _bytes(8, _signed(1, total))
    if kind.startswith("timestamp"):
        return _bytes(9, _signed(3, low) + _signed(4, high))
    return b""


def _statistics(tag, columns, given, rows):
    out = bytearray()
    for column in columns:
        stats = given.get(column.id) or given.get(column.name)
        if stats is None:
            has_length = column.kind in (*STRINGS, "binary")
            stats = Stats(rows, total=8 * rows) if has_length else Stats(rows, typed=False)
        typed = _typed_stats(column.kind, stats) if stats.typed else b""
        out += _bytes(tag, _unsigned(1, stats.count) + typed + _unsigned(10, stats.has_null))
    return bytes(out)


def _type(column):
    out = _unsigned(1, KINDS.index(column.kind)) + _packed(2, column.children)
    out += b"".join(_bytes(3, name) for name in column.field_names)
    first_parameter = 5 if column.kind == "decimal" else 4
    return out + b"".join(_unsigned(first_parameter + i, p) for i, p in enumerate(column.parameters))


def _stripe_list(stripes):
    """Returns the Footer's stripe entries and the offset at which the last stripe ends."""
    out = bytearray()
    offset = len(MAGIC)
    for stripe in stripes:
        offset += stripe.padding
        index = footer = min(stripe.length // 4, 100)
        parts = (offset, index, stripe.length - index - footer, footer, stripe.rows)
        out += _bytes(3, b"".join(_unsigned(tag, part) for tag, part in enumerate(parts, 1)))
        offset += stripe.length
    return bytes(out), offset


def _compress(data, compression, block_size, level, compressor):
    if compression == "NONE":
        return data
    out = bytearray()
    for start in range(0, len(data), block_size):
        chunk = data[start : start + block_size]
        deflater = zlib.compressobj(level, wbits=-15)
        packed = deflater.compress(chunk) + deflater.flush()
        packed = compressor(chunk) if compressor else packed
        stored = (compression != "ZLIB" and not compressor) or len(packed) >= len(chunk)
        body = chunk if stored else packed
        out += (2 * len(body) + stored).to_bytes(3, "little") + body
    return bytes(out)


def orc_tail(
    schema,
    stripes,
    *,
    stats=None,
    statistics=True,
    writer=None,
    writer_version=6,
    format_version=(0, 12),
    compression="NONE",
    compression_block_size=262144,
    compression_level=6,
    compressor=None,
    user_metadata=None,
):
    """Returns the offset at which the stripes end, and the tail's bytes. See `write_orc`."""
    columns = parse_schema(schema)
    rows = sum(stripe.rows for stripe in stripes)
    stripe_list, end = _stripe_list(stripes)

    metadata = b""
    if statistics and any(stripe.stats is not None for stripe in stripes):
        metadata = b"".join(_bytes(1, _statistics(1, columns, s.stats or {}, s.rows)) for s in stripes)
    footer = _unsigned(1, len(MAGIC)) + _unsigned(2, end) + stripe_list
    footer += b"".join(_bytes(4, _type(column)) for column in columns)
    footer += b"".join(_bytes(5, _bytes(1, k) + _bytes(2, v)) for k, v in (user_metadata or {}).items())
    footer += _unsigned(6, rows)
    if statistics:
        footer += _statistics(7, columns, stats or {}, rows)
    footer += _unsigned(8, 10000) + _unsigned(9, writer)

    metadata, footer = (
        _compress(section, compression, compression_block_size, compression_level, compressor)
        for section in (metadata, footer)
    )
    postscript = (
        _unsigned(1, len(footer))
        + _unsigned(2, CODECS.index(compression))
        + _unsigned(3, compression_block_size)
    )
    postscript += _packed(4, format_version) + _unsigned(5, len(metadata)) + _unsigned(6, writer_version)
    postscript += _bytes(8000, MAGIC)
    return end, metadata + footer + postscript + bytes([len(postscript)])


def write_orc(path, schema, stripes, *, length=None, **options):
    """Writes the file, making its directory, and returns its length.

    schema          a Hive type string, such as "struct<a:int,b:array<string>>"
    stripes         a list of `Stripe`. Stripe statistics are written if any of them has `stats`
    length          the exact file length, reached by a gap before the tail
    stats           the file's statistics: column id or dotted name to `Stats`. A column left out
                    has a value in every row, no bounds, and 8 bytes a value if it is text or binary
    statistics      False writes no statistics at all
    writer          the Footer's writer code; None, the default, is Java
    writer_version  6 unless given; None leaves it out
    format_version  (0, 12) unless given; () leaves it out
    compression     "NONE" or "ZLIB", with `compression_block_size` and `compression_level`. A ZLIB
                    tail's size depends on the zlib build: give `length` if the file's must not.
                    Any other of CODECS is named in the file, whose chunks are then all stored,
                    unless `compressor` is a function that compresses one
    user_metadata   names to text or bytes
    """
    end, tail = orc_tail(schema, stripes, **options)
    start = end if length is None else length - len(tail)
    if start < end:
        raise ValueError(f"{path} needs {end + len(tail)} bytes, not {length}")
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as out:
        out.write(MAGIC)
        out.seek(start)
        out.write(tail)
    return start + len(tail)
