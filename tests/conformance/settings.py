"""Draws the settings that move a count."""

from __future__ import annotations

from conformance.cluster import GIB, MIB

STRATEGY = "hive.exec.orc.split.strategy"
MIN_SPLIT = "mapreduce.input.fileinputformat.split.minsize"
MAX_SPLIT = "mapreduce.input.fileinputformat.split.maxsize"


def _some(dice, percent, candidates):
    return {key: value for key, value in candidates.items() if dice.chance(percent)}


def draw_split_settings(dice, percent=35):
    """Each key is set with that chance, under its current name or its old one."""
    return _some(
        dice,
        percent,
        {
            STRATEGY: dice.choice(("BI", "ETL", "ETL", "HYBRID")),
            dice.choice((MIN_SPLIT, "mapred.min.split.size")): dice.choice((0, 1, 2, dice.spread(MIB, GIB))),
            dice.choice((MAX_SPLIT, "mapred.max.split.size")): dice.spread(MIB, 4 * GIB),
        },
    )


def draw_grouping_settings(dice, percent=25):
    """Returns settings that Tez accepts."""
    settings = _some(
        dice,
        percent,
        {
            "tez.grouping.split-waves": dice.choice(("0.5", "1", "1.0", "1.3", "2.5", "3", "0.01", "10.7")),
            "tez.grouping.rack-split-reduction": dice.choice(("0", "0.1", "0.33", "0.9", "1", "1.5", "-1")),
            "tez.grouping.node.local.only": dice.chance(80),
            "tez.grouping.by-count": dice.chance(80),
        },
    )
    if settings.get("tez.grouping.by-count") and dice.chance(50):
        settings["tez.grouping.by-length"] = False
    if dice.chance(percent // 2):
        settings["tez.grouping.split-count"] = dice.spread(0, 200)
    if dice.chance(2 * percent):
        low, high = sorted((dice.spread(MIB // 4, 4 * GIB), dice.spread(MIB // 4, 64 * GIB)))
        settings.update({"tez.grouping.min-size": low, "tez.grouping.max-size": high})
    return settings
