"""`log` and `plan --from-log` on the lines that Hive and Tez really print."""

import json

from conformance import outcome
from conformance.families import grouping, orc, text

COUNT = 200
BRANCHES = tuple(
    f"log: {code}"
    for code in (
        "slots",
        "max_size",
        "min_size",
        "split_count",
        "grouping_skipped",
        "oversized_splits",
        "packing",
    )
)
PREFIX = "2024-01-01 02:00:00,000 [INFO] [InputInitializer {Map 1} #0] |logger|: "
# Tez logs these whenever they have a say.
LOGGED = ("split-waves", "split-count", "by-length", "by-count", "node.local.only")


def generate(dice, workspace):
    return dice.choice((grouping, orc, orc, text)).generate(dice, workspace)


def _run(*arguments):
    result = outcome.run_orcplan([*map(str, arguments), "--format", "json"])
    assert result.returncode in (0, 3), result.stderr
    return json.loads(result.stdout)


def _check_settings(case, shown):
    defaults = {"split-waves": 1.7, "min-size": 50 << 20, "max-size": 1 << 30, "by-length": True}
    for key, value in shown.items():
        given = case.settings.get(key, defaults.get(key.removeprefix("tez.grouping."), False))
        assert json.loads(value) == (float(given) if isinstance(given, str) else given), f"{key}={value}"


def _check_replay(case, plan, log):
    """Without the slots and the settings that a log shows, the log must stand in for them."""
    settings = case.settings
    case.settings = {
        key: value for key, value in settings.items() if key.removeprefix("tez.grouping.") not in LOGGED
    }
    arguments = case.arguments(plan["hive"])
    case.settings = settings
    at = arguments.index("--slots")
    replay = _run(*arguments[:at], *arguments[at + 2 :], "--from-log", log)
    assert replay["from_log"]["matches"], f"--from-log gives {replay['mappers']}: {replay['warnings']}"


def cross_examine(case, answer, plan, judge):
    if not any(line.startswith("Number of split groups") for line in answer.get("log", ())):
        return
    log = case.table.parent / "am.log"
    log.write_text("".join(f"{PREFIX}{line}\n" for line in answer["log"]))
    (vertex,) = _run("log", log)["vertices"]
    read = (vertex["slots"], vertex["physical_splits"], vertex["mappers"])
    assert read == (case.slots, len(answer["splits"]), len(answer["groups"])), f"log read {read}"
    assert vertex["total_weight"] in (None, sum(split["weight"] for split in answer["splits"]))
    assert all(note["code"] == "near_cliff" for note in vertex["warnings"]), vertex["warnings"]
    _check_settings(case, vertex["settings"])
    proved = {note["code"] for note in vertex["reasons"]} - {"headroom_irrelevant"}
    if plan["accuracy"] == "exact":
        planned = {note["code"] for note in plan["reasons"]}
        assert proved <= planned, f"log says {proved}, and plan {planned}"
        deciding = {"slots", "max_size", "min_size", "split_count", "grouping_skipped"}
        assert proved & deciding == planned & deciding, f"log says {proved}, and plan {planned}"
        _check_replay(case, plan, log)
        yield "log: replayed with --from-log"
    yield from (f"log: {code}" for code in proved)
