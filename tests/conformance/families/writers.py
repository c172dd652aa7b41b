"""Files as other programs write them: their column names, codecs, writer codes and versions."""

import pyarrow
from support.orcfile import CODECS

from conformance.cluster import GIB, MIB
from conformance.settings import STRATEGY
from conformance.tables import OrcTable

COUNT = 300
RECORDED = 16
BRANCHES = ("splits: weighed by columns",)

FORMAT_VERSIONS = ((), (0, 11), (0, 13), (1, 9999), (1, 9999), (2, 0))
EVOLUTION_KEYS = (
    "hive.exec.schema.evolution",
    "orc.force.positional.evolution",
    "orc.schema.evolution.case.sensitive",
)


def _names_in_files(dice, names, style):
    if style == "positional":
        return [f"_col{index}" for index in range(len(names))]
    # The metastore has every name in lower case, and Spark writes them as the user typed them.
    return [name.upper() if style == "mixed case" and dice.chance(50) else name for name in names]


def generate(dice, workspace):
    table = OrcTable(dice, workspace)
    table.compression = dice.choice(CODECS)
    style = dice.choice(("as in the table", "mixed case", "mixed case", "positional"))
    fields = dict(zip(_names_in_files(dice, list(table.fields), style), table.fields.values()))
    writer = dice.choice((None, None, None, 0, 1, 2, 3, 4, 5, 9))
    version = dice.choice((None, 1, 4, 6, 6, 7, 9, 9, 20))
    options = {"fields": fields, "writer": writer, "writer_version": version}
    options["format_version"] = dice.choice(FORMAT_VERSIONS) if dice.chance(30) else (0, 12)
    if table.compression in ("ZSTD", "BROTLI"):
        # Old releases take an unknown codec for none, and can parse a stored chunk by luck.
        options["compressor"] = lambda chunk: pyarrow.compress(chunk, table.compression.lower(), asbytes=True)
        options["user_metadata"] = {"filler": "x" * 200}
    for number in range(dice.between(1, 4)):
        path = workspace.table / f"part-{number:05}.orc"
        table.write_sized(path, dice.spread(MIB, GIB), **options)
    settings = {STRATEGY: "ETL", **{key: dice.chance(50) for key in EVOLUTION_KEYS if dice.chance(25)}}
    # Only the table's definition could say which _col0 a name means.
    columns = None if style == "positional" else table.draw_columns()
    return table.case(settings, columns=columns, slots=dice.spread(0, 20))
