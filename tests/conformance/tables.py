"""Draws ORC tables: their schemas, partitions and files."""

from __future__ import annotations

from support.orcfile import STRINGS, Stats, Stripe, orc_tail, parse_schema, write_orc

from conformance.case import Case, Partition
from conformance.cluster import Cluster

NUMBERS = ("boolean", "tinyint", "smallint", "int", "bigint", "float", "double", "decimal(10,2)")
PRIMITIVES = (*NUMBERS, "string", "string", "varchar(40)", "char(8)", "binary", "timestamp", "date")


def draw_type(dice, depth=0):
    if depth >= 2 or dice.chance(82):
        return dice.choice(PRIMITIVES)
    first, second = draw_type(dice, depth + 1), draw_type(dice, depth + 1)
    return dice.choice(
        (
            f"array<{first}>",
            f"map<string,{first}>",
            f"struct<x:{first},y:{second}>",
            f"uniontype<{first},{second}>",
        )
    )


def struct_of(fields):
    return f"struct<{','.join(f'{name}:{kind}' for name, kind in fields.items())}>"


def even_stripes(total, stripe_size, bytes_per_row=100):
    """Returns stripes of `total` bytes in all, the last one shorter."""
    lengths = [min(stripe_size, total - start) for start in range(0, total, stripe_size)]
    return [Stripe(length, max(1, length // bytes_per_row)) for length in lengths]


def draw_stripes(dice, total, block_size):
    """Returns up to about 40 stripes of about `total` bytes, perhaps padded so that none crosses a block."""
    nominal = max(
        dice.choice((block_size // 16, block_size // 2, block_size, 2 * block_size)), total // 30, 1
    )
    padded = dice.chance(40)
    bytes_per_row = dice.spread(1, 2000)
    stripes = []
    offset = 3
    while offset < total + 3:
        length = min(dice.between(nominal * 2 // 3 + 1, nominal + 1), total + 3 - offset)
        left_in_block = -offset % block_size
        padding = left_in_block if padded and left_in_block < length < block_size else 0
        stripes.append(Stripe(length, max(1, length // bytes_per_row), padding))
        offset += padding + length
    return stripes


class OrcTable:
    """Writes a table's files into a workspace, and then makes the case that scans it."""

    def __init__(self, dice, workspace, cluster=None, columns=None):
        self.dice = dice
        self.workspace = workspace
        self.cluster = cluster or Cluster(dice)
        self.fields = {f"c{index}": draw_type(dice) for index in range(columns or dice.spread(1, 12))}
        self.partitions = None
        self.compression = dice.choice(("NONE", "ZLIB"))
        workspace.table.mkdir()

    def partition(self, name):
        """Returns the new partition's directory."""
        self.partitions = [*(self.partitions or ()), Partition(name)]
        directory = self.workspace.table / name
        directory.mkdir(parents=True)
        return directory

    def directories(self, count):
        """Returns that many partitions, of one level or two; one may be the table itself."""
        if count == 1 and self.dice.chance(70):
            return [self.workspace.table]
        nested = self.dice.chance(30)
        return [self.partition(f"day={n // 3}/hour={n % 3}" if nested else f"day={n}") for n in range(count)]

    def _draw_statistics(self, schema, rows):
        statistics = {0: Stats(rows)}
        for column in parse_schema(schema)[1:]:
            count = self.dice.choice(
                (rows, rows, rows, rows // 3, 0, 5 * rows if "." in column.name else rows)
            )
            if column.kind in (*STRINGS, "binary"):
                statistics[column.id] = Stats(count, total=count * self.dice.spread(1, 3000) // 10)
            else:
                statistics[column.id] = Stats(count, has_null=count < rows, typed=False)
        return statistics

    def write(self, path, stripes, *, fields=None, length=None, block_size=None, **options):
        """Writes and places one file. A `length` too short for the stripes and tail is ignored."""
        schema = struct_of(fields or self.fields)
        if "stats" not in options:
            options["stats"] = self._draw_statistics(schema, sum(stripe.rows for stripe in stripes))
        # Lengths must not depend on the zlib build, so every tail gets the room of an uncompressed one.
        end, tail = orc_tail(schema, stripes, **options)
        length = max(length or 0, end + len(tail) + 16)
        write_orc(path, schema, stripes, length=length, compression=self.compression, **options)
        self.cluster.place(path, block_size)

    def write_sized(self, path, size, **options):
        self.write(path, draw_stripes(self.dice, size, self.cluster.block_size), **options)

    def write_bytes(self, path, content):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        self.cluster.place(path)

    def draw_columns(self):
        if self.dice.chance(35):
            return None
        return self.dice.sample(self.fields, self.dice.spread(0, len(self.fields)))

    def case(self, settings, **options):
        options = {"columns": self.draw_columns(), "slots": self.dice.spread(0, 2000), **options}
        return Case(
            self.workspace.table,
            struct_of(self.fields),
            partitions=self.partitions,
            settings={**self.cluster.settings, **settings},
            placement=self.cluster.write_placement(self.workspace.directory),
            **options,
        )
