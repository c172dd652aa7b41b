"""Partitions whose file counts and average sizes lie about HYBRID's two thresholds."""

from conformance.cluster import MIB
from conformance.settings import MAX_SPLIT
from conformance.tables import OrcTable, even_stripes

COUNT = 250
RECORDED = 12
BRANCHES = (
    "strategy: BI",
    "strategy: ETL",
    "strategy: both in one scan",
    "race: another order gave another count",
    "race: none, and another order gave the same plan",
)


def generate(dice, workspace):
    table = OrcTable(dice, workspace, columns=2)
    limit = dice.choice((256_000_000, dice.spread(MIB, 200 * MIB)))
    # With more directories than wanted splits, the threshold becomes 100 files.
    crowded = dice.chance(12)
    directories = table.directories(dice.between(4, 7) if crowded else dice.spread(1, 12))
    files = 0
    for directory in directories:
        length = dice.choice((limit // 9, limit // 9, limit // 2, limit, limit + 1, 2 * limit))
        for number in range(dice.between(15, 25) if crowded else dice.spread(1, 8)):
            files += 1
            if dice.chance(6):
                table.write_bytes(directory / f"{number:06}_0", b"")
            else:
                table.write(
                    directory / f"{number:06}_0", even_stripes(length - 5000, limit // 3), length=length
                )
    settings = {} if limit == 256_000_000 else {MAX_SPLIT: limit}
    if dice.chance(50):
        settings["tez.grouping.split-waves"] = dice.choice(("1", "1", "0.9", "2.9"))
    return table.case(settings, slots=dice.between(0, 2) if crowded else dice.between(files // 4, files + 2))


def cross_examine(case, answer, plan, judge):
    """Has the directories finish in the opposite order, which a plan called exact must survive."""
    request = case.request()
    if len(request.get("partitions", ())) < 2 or "error" in answer:
        return
    other = judge.ask({**request, "partitions": request["partitions"][::-1]})
    if plan["accuracy"] == "exact":
        assert other.get("splits") == answer["splits"], "the plan is called exact, but depends on a race"
        yield "race: none, and another order gave the same plan"
    elif "groups" in other and len(other["groups"]) != plan["mappers"]:
        yield "race: another order gave another count"
        if not plan["mappers_min"] <= len(other["groups"]) <= plan["mappers_max"]:
            yield "race: another order gave a count outside the range"
