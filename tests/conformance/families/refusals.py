"""Settings and files on the edge of what Hive accepts: it fails on some, and only if it comes to use them."""

from conformance.cluster import GIB, MIB
from conformance.settings import MAX_SPLIT, MIN_SPLIT, STRATEGY
from conformance.tables import OrcTable, even_stripes

COUNT = 200
RECORDED = 16
BRANCHES = (
    "fails: Invalid _ group lengths. Required _ max>=min.  max",
    "fails: None of the grouping parameters are true: tez.grou",
)

ODD_SETTINGS = (
    {"tez.grouping.min-size": 2 * GIB},
    {"tez.grouping.min-size": 0},
    {"tez.grouping.max-size": MIB},
    {"tez.grouping.max-size": MIB, "tez.grouping.split-count": 3},
    {"tez.grouping.min-size": 1, "tez.grouping.max-size": 1},
    {"tez.grouping.min-size": "0x4000000"},
    {"tez.grouping.min-size": "64MB"},
    {"tez.grouping.by-length": False},
    {"tez.grouping.by-length": "FALSE", "tez.grouping.by-count": "True"},
    {"tez.grouping.by-count": "yes"},
    {"tez.grouping.split-count": -5},
    {"tez.grouping.split-waves": "0"},
    {"tez.grouping.split-waves": "-1.5"},
    {"tez.grouping.split-waves": "2.5f"},
    {"tez.grouping.split-waves": "1e1"},
    {"dfs.blocksize": "128m"},
    {"dfs.blocksize": "128m", MIN_SPLIT: 10 * MIB},
    {MAX_SPLIT: 0},
    {MAX_SPLIT: 1},
    {MAX_SPLIT: -1},
    {MAX_SPLIT: "256m"},
    {MAX_SPLIT: 2**63 - 1, MIN_SPLIT: 2**63 - 1},
    {MIN_SPLIT: -1},
    {STRATEGY: "etl"},
)


def _write_bad_file(dice, table, path):
    kind = dice.choice(("text", "tiny", "cut short", "no statistics"))
    if kind == "no statistics":
        table.write(path, even_stripes(MIB, MIB), statistics=False)
    else:
        table.write_bytes(
            path, {"text": b"1,2,3\n" * 50, "tiny": b"OR", "cut short": b"ORC" + bytes(5000)}[kind]
        )


def generate(dice, workspace):
    table = OrcTable(dice, workspace, columns=3)
    for number in range(dice.spread(1, 12)):
        table.write_sized(workspace.table / f"{number:06}_0", dice.spread(MIB, 400 * MIB))
    settings = {STRATEGY: dice.choice(("BI", "ETL"))}
    if dice.chance(20):
        _write_bad_file(dice, table, workspace.table / "000099_0")
    else:
        settings.update(dice.choice(ODD_SETTINGS))
    return table.case(settings, slots=dice.spread(0, 20))
