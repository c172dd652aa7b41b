"""Everyday ORC tables: any size of file, any column types, any settings."""

from conformance.cluster import GIB, KIB, MIB
from conformance.settings import draw_grouping_settings, draw_split_settings
from conformance.tables import OrcTable

COUNT = 600
RECORDED = 20
BRANCHES = (
    "strategy: BI",
    "strategy: ETL",
    "splits: weighed by columns",
    "splits: minimum size raised",
    "desired: 0 raised to 1",
    "desired: raised by max-size",
    "desired: lowered by min-size",
    "grouping: skipped",
)

SIZES = ((1, 100 * KIB), (MIB, 60 * MIB), (50 * MIB, 600 * MIB), (KIB, 4 * GIB))


def generate(dice, workspace):
    table = OrcTable(dice, workspace)
    for directory in table.directories(dice.spread(1, 7)):
        low, high = dice.choice(SIZES)
        for number in range(dice.spread(1, 12)):
            size = dice.spread(4 * GIB, 40 * GIB) if dice.chance(1) else dice.spread(low, high)
            table.write_sized(directory / f"{number:06}_0", size)
    settings = {**draw_split_settings(dice), **draw_grouping_settings(dice)}
    if dice.chance(10):
        # Hive takes a scheme for a blob store by its name, and the judge's is "placed".
        settings["hive.blobstore.supported.schemes"] = "file,placed"
        if dice.chance(60):
            settings["hive.exec.orc.blob.storage.split.size"] = dice.spread(16 * MIB, GIB)
    return table.case(settings, names_format=dice.chance(50))
