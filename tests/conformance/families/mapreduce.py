"""ORC where Tez does not group: on MapReduce, with splits made in Tez's client, and one mapper a file."""

from conformance.cluster import GIB, KIB, MIB
from conformance.files import FileTable
from conformance.jvm import ALL_PROFILES
from conformance.routes import BUCKETIZED, HIVE, RECURSIVE, draw_route, examine_accuracy
from conformance.settings import draw_grouping_settings, draw_split_settings

PROFILES = ALL_PROFILES
COUNT = 500
RECORDED = 10
BRANCHES = ("ungrouped: a file in several splits", "ungrouped: one mapper a file")

SIZES = ((1, 100 * KIB), (MIB, 60 * MIB), (50 * MIB, 600 * MIB), (KIB, 4 * GIB))
cross_examine = examine_accuracy


def generate(dice, workspace):
    input_format = BUCKETIZED if dice.chance(12) else HIVE
    is_text = input_format == BUCKETIZED and dice.chance(40)
    table = FileTable(dice, workspace, "textfile" if is_text else "orc")
    for directory, least in table.draw_directories(dice.spread(1, 7), (), mixed=0):
        sizes = dice.choice(SIZES)
        count = dice.spread(least, 12)
        table.fill(directory, count, lambda sizes=sizes: dice.spread(*sizes), odd=dice.choice((0, 30)))
        if count and not is_text and dice.chance(15):
            table.write(directory / "no stripes", [])
    if workspace.profile == "0.13" and dice.chance(3):
        table.write_bytes(directory / "empty", b"")
    settings = {**draw_split_settings(dice), **draw_grouping_settings(dice, 5)}
    if dice.chance(30):
        settings[RECURSIVE] = True
    return table.routed_case(draw_route(dice, workspace.profile, input_format, tez=30, client=100), settings)


def branches(case, answer):
    splits = answer.get("splits", ())
    if len({split["path"] for split in splits}) < len(splits):
        yield "ungrouped: a file in several splits"
    if len(answer.get("groups", ())) < len(splits):
        yield "ungrouped: one mapper a file"
