"""Filters on data columns of every type, from SQL through Hive's compiler to the stripes that remain."""

from conformance.jvm import ALL_PROFILES
from conformance.predicates import EVERY_TYPE, Filters, pruning_branches, statement_case
from conformance.stripes import write_stripes

PROFILES = ALL_PROFILES
COUNT = 150
RECORDED = 25
BRANCHES = ("filter: keeps no stripe", "filter: keeps some stripes", "filter: keeps every stripe")
STRIPES = 16


def generate(dice, workspace):
    condition = Filters(dice, workspace.profile, EVERY_TYPE).condition()
    # Hive 0.13 throws on a stripe of nulls, so more stripes would leave little else to compare.
    stripes = dice.spread(1, STRIPES) if workspace.profile == "0.13" else STRIPES
    version = dice.choice((None, 1, 4, 6, 6, 6, 7, 9, 9, 9, 9, 9))
    path = workspace.table / "000000_0"
    write_stripes(dice, path, EVERY_TYPE, stripes, oddities=dice.choice((0, 0, 15)), writer_version=version)
    return statement_case(dice, workspace, EVERY_TYPE, condition, declares=dice.chance(30))


def branches(case, answer):
    return pruning_branches(STRIPES, answer)
