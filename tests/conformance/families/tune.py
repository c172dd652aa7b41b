"""`tune` on a target that Hive is known to reach: it must land there, and Hive must do as promised."""

import json

from conformance import outcome
from conformance.cluster import GIB, KIB, MIB, Cluster
from conformance.files import FileTable, LevelCluster
from conformance.jvm import ALL_PROFILES
from conformance.routes import COMBINE, HIVE, Route
from conformance.settings import MAX_SPLIT, MIN_SPLIT, STRATEGY

PROFILES = ALL_PROFILES
COUNT = 150
BRANCHES = ("tune: 0 lines", "tune: 1 lines", "tune: 2 lines")

SIZES = ((100 * KIB, 20 * MIB), (MIB, 60 * MIB), (50 * MIB, 600 * MIB), (KIB, 3 * GIB))
PER_NODE, PER_RACK = f"{MIN_SPLIT}.per.node", f"{MIN_SPLIT}.per.rack"


def draw_secret(dice, route, size):
    """Settings whose count in Hive becomes the target. `size` is about that of the largest file."""
    secret = {MAX_SPLIT: dice.spread(size // 30, 4 * size)} if dice.chance(70) else {}
    if route.input_format == COMBINE:
        if dice.chance(60):
            most = secret.get(MAX_SPLIT, 256_000_000)
            secret[PER_NODE], secret[PER_RACK] = sorted(dice.between(1, most) for _ in range(2))
        return secret
    secret[STRATEGY] = dice.choice(("BI", "ETL", "ETL"))
    if dice.chance(40):
        secret[MIN_SPLIT] = dice.spread(size // 30, 2 * size)
    if not route.is_grouped:
        return {**secret, "mapreduce.job.maps": dice.spread(1, 300)}
    sizes = sorted(dice.spread(size // 30, 40 * size) for _ in range(2))
    return {**secret, "tez.grouping.min-size": sizes[0], "tez.grouping.max-size": sizes[1]}


def ask_with_secret(dice, table, route, size):
    given = {"hive.input.format": HIVE} if (route.engine, route.input_format) == ("mr", HIVE) else {}
    case = table.routed_case(route, given, slots=dice.spread(1, 500))
    request = case.request()
    request["settings"].update({key: str(value) for key, value in draw_secret(dice, route, size).items()})
    return case, table.workspace.judge.ask(request)


def generate(dice, workspace):
    route = dice.choice((*[Route("tez", HIVE)] * 4, Route("mr", COMBINE), Route("mr", HIVE)))
    if workspace.profile == "0.13" and route.engine == "tez":
        route = Route("mr", dice.choice((COMBINE, HIVE)))
    is_text = dice.chance(20)
    # On several hosts, Java leaves the places of a text split that spans blocks to chance.
    cluster = LevelCluster(dice, hosts=0) if is_text and route.is_grouped else Cluster(dice)
    table = FileTable(dice, workspace, "textfile" if is_text else "orc", cluster)
    low, high = dice.choice(SIZES)
    for directory in table.directories(dice.spread(1, 5)):
        table.fill(directory, dice.spread(4, 40), lambda: dice.spread(low, high), odd=0)
    case, answer = ask_with_secret(dice, table, route, high)
    if workspace.profile == "0.13" and "ArrayIndexOutOfBounds" in answer.get("error", ""):
        # That release's ORC splitter fails on some layouts of blocks, and then there is no count to reach.
        case, answer = ask_with_secret(dice, table, Route("mr", COMBINE), high)
    case.target = len(answer["groups"])
    arguments = [
        "tune",
        *case.arguments(workspace.profile)[1:],
        "--target",
        str(case.target),
        "--format",
        "json",
    ]
    case.promise = json.loads(outcome.run_orcplan(arguments).stdout)
    case.settings.update(case.promise["settings"])
    if case.settings.get("hive.input.format") == COMBINE:
        case.relax.route = Route("mr", COMBINE)
    if case.relax.route.input_format == COMBINE:
        case.relax.is_sized = lambda path: False
    return case


def cross_examine(case, answer, plan, judge):
    promised, hives = case.promise["mappers"], len(answer["groups"])
    assert promised == hives, f"tune promised {promised} mappers, and Hive gives {hives}"
    assert case.promise["reached"] == (abs(hives - case.target) <= 0.05 * case.target)
    assert case.promise["reached"], f"tune came no nearer to {case.target} than {hives}"
    yield "tune: within 5%, and Hive's count as promised"
    yield f"tune: {len(case.promise['settings'])} lines"
