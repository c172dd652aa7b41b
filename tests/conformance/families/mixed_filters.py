"""Partition terms among data terms: those that the kept partitions settle may leave the stripe test."""

from conformance.case import Partition
from conformance.jvm import ALL_PROFILES
from conformance.predicates import PlainFilters, pruning_branches, statement_case
from conformance.stripes import write_stripes

PROFILES = ALL_PROFILES
COUNT = 150
RECORDED = 10
BRANCHES = ("filter: keeps some stripes",)
STRIPES = 6

COLUMNS = {"b": "boolean", "i": "int", "j": "int", "l": "bigint", "s": "string", "u": "string", "d": "double"}
PARTITION_COLUMNS = {"dt": "string"}
DAYS = ("2019-12-31", "2020-01-01", "2020-01-02", "2020-02-29")


def generate(dice, workspace):
    names = [f"dt={day}" for day in sorted(dice.sample(DAYS, dice.between(1, 3)))]
    for name in names:
        path = workspace.table / name / "000000_0"
        write_stripes(dice, path, COLUMNS, STRIPES, only_nulls=workspace.profile != "0.13")
    filters = PlainFilters(dice, workspace.profile, COLUMNS)
    columns = dice.sample(COLUMNS, len(COLUMNS))

    def pair(day, junction):
        test = dice.choice(("dt = '{}'",) * 3 + ("dt >= '{}'", "dt < '{}'", "dt like '{}%'")).format(day)
        return f"({filters.join(junction, dice.sample([test, filters.test(columns.pop())], 2))})"

    inner, outer = ("and", "or") if dice.chance(75) else ("or", "and")
    terms = [pair(day, inner) for day in dice.sample(DAYS, dice.between(1, 3))]
    terms += [filters.test(columns.pop())] if dice.chance(25) else []
    return statement_case(
        dice,
        workspace,
        COLUMNS,
        filters.join(outer, terms),
        partition_columns=PARTITION_COLUMNS,
        declares=dice.chance(30),
        partitions=[Partition(name) for name in names],
    )


def branches(case, answer):
    return pruning_branches(STRIPES * len(answer.get("compiled", {}).get("partitions", ())), answer)
