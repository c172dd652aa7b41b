"""Filters whose shape decides what a release makes of them: ORs of ANDs, and timestamps within one second."""

from conformance.jvm import ALL_PROFILES
from conformance.predicates import (
    EVERY_TYPE,
    VALUES,
    PlainFilters,
    kind_of,
    pruning_branches,
    statement_case,
)
from conformance.stripes import write_stripes

PROFILES = ALL_PROFILES
COUNT = 300
RECORDED = 15
BRANCHES = ("filter: keeps some stripes", "filter: keeps every stripe")
STRIPES = 16
COMPARABLE = ("y", "h", "i", "j", "l", "d", "s", "u", "v", "c")


def _alternatives(dice, filters):
    columns = dice.sample(COMPARABLE, len(COMPARABLE))

    def test():
        # The optimizers of later releases simplify across levels, where orcplan gives an estimate.
        return filters.test(dice.choice(columns[:3]) if filters.profile == "0.13" else columns.pop())

    def conjunction(size):
        return f"({filters.join('and', [test() for _ in range(size)])})"

    parts = [conjunction(dice.between(2, 3)), conjunction(2)]
    parts += [conjunction(dice.between(1, 2))] if dice.chance(50) else []
    parts += [f"(({test()} or {test()}) and {test()})"] if dice.chance(25) else []
    terms = [f"({filters.join('or', dice.sample(parts, len(parts)))})"]
    terms += [test()] if len(columns) > 3 and dice.chance(40) else []
    return filters.join("and", dice.sample(terms, len(terms)))


def _timestamps(dice, filters):
    def test(values):
        items = [filters.spelling("ts")(text) for text in dice.sample(values, dice.between(2, len(values)))]
        if dice.chance(70):
            return f"ts in ({', '.join(items)})"
        return f"ts {dice.choice(('<', '>=', '='))} {items[0]}"

    # Two tests that differ within a second make the count an estimate in 2.3.
    others = ("1999-12-31 23:59:59", "2020-01-01 06:30:00", "2020-01-02 00:00:00")
    second = test(others if filters.profile == "2.3" else VALUES["timestamp"])
    terms = [
        test(VALUES["timestamp"][:5]),
        second if dice.chance(50) else filters.test(dice.choice(COMPARABLE)),
    ]
    condition = filters.join(dice.choice(("and", "or")), dice.sample(terms, 2))
    return f"({condition}) and {filters.test('f')}" if dice.chance(25) else condition


def generate(dice, workspace):
    # Hive 0.13 tests no negative constant, and throws on most stripes of nulls alone.
    is_oldest = workspace.profile == "0.13"
    unsigned = {
        name: [text for text in VALUES[kind_of(EVERY_TYPE[name])] if text[:1] != "-"] for name in COMPARABLE
    }
    filters = PlainFilters(dice, workspace.profile, EVERY_TYPE, unsigned)
    draw = _timestamps if not is_oldest and dice.chance(40) else _alternatives
    condition = draw(dice, filters)
    write_stripes(
        dice, workspace.table / "000000_0", EVERY_TYPE, STRIPES, only_nulls=not is_oldest, writer_version=6
    )
    return statement_case(dice, workspace, EVERY_TYPE, condition, declares=dice.chance(30))


def branches(case, answer):
    return pruning_branches(STRIPES, answer)
