"""Many splits on many hosts and racks, to take Tez's grouper through all its phases."""

from conformance.cluster import Cluster
from conformance.settings import MAX_SPLIT, STRATEGY, draw_grouping_settings
from conformance.tables import OrcTable, even_stripes

COUNT = 600
RECORDED = 20
BRANCHES = (
    "desired: overridden by split-count",
    "grouping: by length",
    "grouping: by count",
    "grouping: by length and count",
    "grouping: rack phase",
    "grouping: small groups in the node phase",
    "grouping: small groups in the rack phase",
    "grouping: small groups for node-local-only",
    "grouping: hosts in hash order",
)


def generate(dice, workspace):
    cluster = Cluster(
        dice, hosts=dice.choice((dice.between(1, 9), dice.between(10, 40), dice.between(1, 200)))
    )
    table = OrcTable(dice, workspace, cluster, columns=2)
    block = cluster.block_size
    equal_size = dice.spread(block // 100, 3 * block) if dice.chance(25) else None
    for number in range(dice.spread(2, 60)):
        size = equal_size or dice.spread(block // 1000, dice.choice((1, 1, 12)) * block)
        table.write(workspace.table / f"part-{number}", even_stripes(size, block // 3, dice.spread(5, 200)))
    settings = {STRATEGY: dice.choice(("BI", "ETL")), **draw_grouping_settings(dice, 35)}
    if dice.chance(50):
        settings[MAX_SPLIT] = block // 4
    if dice.chance(12):
        settings["tez.grouping.repeatable"] = False
    return table.case(settings, slots=dice.spread(0, 40))


def branches(case, answer):
    grouped = any(line.startswith("Number of splits desired") for line in answer.get("log", ()))
    if grouped and case.settings.get("tez.grouping.repeatable") is False:
        yield "grouping: hosts in hash order"
