"""Stripes, files and limits that fall on a block's or one another's edge, or one byte off it."""

from support.orcfile import Stripe

from conformance.cluster import MIB, Cluster
from conformance.settings import MAX_SPLIT, MIN_SPLIT, STRATEGY
from conformance.tables import OrcTable

COUNT = 300
RECORDED = 20
BRANCHES = ("strategy: BI", "strategy: ETL", "fails: File _ should have had overlap on block starting a")


def _near(dice, value):
    return value + dice.choice((-1, 0, 0, 1))


def _stripes(dice, unit):
    """Every stripe ends within a byte of a multiple of `unit`."""
    stripes = []
    offset = 3
    units = 0
    for _ in range(dice.spread(1, 14)):
        padding = _near(dice, unit) if dice.chance(10) else 0
        units += dice.choice((1, 1, 1, 2, 5)) + bool(padding)
        length = _near(dice, units * unit) - offset - padding
        stripes.append(Stripe(length, dice.spread(1, 10**7), padding))
        offset += padding + length
    return stripes, units


def generate(dice, workspace):
    block = dice.choice((MIB, 32 * MIB, 128 * MIB))
    table = OrcTable(dice, workspace, Cluster(dice, dice.choice((0, 2, 4, 12)), block), columns=3)
    unit = block // dice.choice((1, 2, 4, 4))
    for number in range(dice.between(1, 4)):
        stripes, units = _stripes(dice, unit)
        length = _near(dice, (units * unit // block + 1) * block) if dice.chance(50) else None
        table.write(workspace.table / f"{number:06}_0", stripes, length=length)
    settings = {
        STRATEGY: dice.choice(("BI", "ETL", "ETL", "ETL", "ETL")),
        MAX_SPLIT: _near(dice, dice.between(1, 9) * unit),
    }
    if dice.chance(70):
        settings[MIN_SPLIT] = _near(dice, dice.between(1, 6) * unit)
    if dice.chance(60):
        smallest = _near(dice, dice.between(1, 4) * unit)
        settings.update(
            {"tez.grouping.min-size": smallest, "tez.grouping.max-size": smallest * dice.between(1, 3)}
        )
    return table.case(settings, slots=dice.spread(0, 20))
