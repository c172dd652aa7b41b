"""Writes starting inputs for the tail target into the directory given: real tails in every codec."""

import sys
from pathlib import Path

import pyarrow as pa

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
from orcfile import CODECS, Stats, Stripe, orc_tail  # noqa: E402

EXAMPLES = Path(__file__).parents[3] / "shared" / "orc-examples"
EVERY_DETAIL, BARE_FOOTER = b"\x07", b"\x13"
SCHEMA = (
    "struct<a:int,b:string,c:array<double>,d:map<char(3),binary>,e:uniontype<date,boolean>,"
    "f:decimal(9,2),g:timestamp>"
)
TRANSACTIONAL = (
    "struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint,"
    "row:struct<_col0:int>>"
)
STATS = {"a": Stats(9, 1, 5, 20), "b": Stats(9, "a", "z", 40), "f": Stats(9, "1.5", "2"), "g": Stats(9, 1, 2)}
ARROW_CODECS = {"SNAPPY": "snappy", "LZ4": "lz4_raw", "ZSTD": "zstd", "BROTLI": "brotli"}


def footer_of(tail: bytes) -> bytes:
    return tail[: -1 - tail[-1]]


def compressed(footer: bytes, codec: str) -> bytes:
    chunk = pa.compress(footer, ARROW_CODECS[codec], asbytes=True)
    section = (2 * len(chunk)).to_bytes(3, "little") + chunk
    length = bytes([len(section) & 0x7F | 0x80, len(section) >> 7])
    postscript = b"\x08" + length + bytes([0x10, CODECS.index(codec)]) + b"\x18\x80\x20\x82\xf4\x03\x03ORC"
    return section + postscript + bytes([len(postscript)])


def seeds() -> dict[str, bytes]:
    stripes = [Stripe(1000, stats=STATS)] * 2
    footer = footer_of(orc_tail(SCHEMA, [Stripe(1000)] * 2, stats=STATS, user_metadata={"k": "v"})[1])
    found = {
        "footer": BARE_FOOTER + footer,
        "transactional": BARE_FOOTER + footer_of(orc_tail(TRANSACTIONAL, [Stripe(1000)])[1]),
    }
    for codec in CODECS:
        found[codec] = EVERY_DETAIL + orc_tail(SCHEMA, stripes, stats=STATS, compression=codec)[1]
    for codec in ARROW_CODECS:
        found[f"{codec}-compressed"] = EVERY_DETAIL + compressed(footer, codec)
    for example in EXAMPLES.glob("*.orc"):
        found[example.name] = EVERY_DETAIL + example.read_bytes()[-2000:]
    return found


if __name__ == "__main__":
    for name, seed in seeds().items():
        (Path(sys.argv[1]) / name).write_bytes(seed)
