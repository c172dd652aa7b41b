"""CombineHiveInputFormat on any format and either engine: pieces, pools, and the three passes."""

from conformance.cluster import GIB, KIB, MIB
from conformance.files import PLAIN_FORMATS, FileTable
from conformance.jvm import ALL_PROFILES
from conformance.routes import COMBINE, RECURSIVE, draw_route, examine_accuracy
from conformance.settings import MAX_SPLIT, MIN_SPLIT

PROFILES = ALL_PROFILES
COUNT = 500
RECORDED = 10
BRANCHES = ("combine: on a node", "combine: on racks", "combine: on no host", "combine: a block halved")

FORMATS = (*PLAIN_FORMATS, "orc", "orc", "orc")
SIZES = ((20, 500 * KIB), (MIB, 60 * MIB), (50 * MIB, 600 * MIB), (KIB, 2 * GIB))
PER_NODE, PER_RACK = f"{MIN_SPLIT}.per.node", f"{MIN_SPLIT}.per.rack"
SPLITTABLE = "hive.hadoop.supports.splittable.combineinputformat"
CODECS = (".gz", ".bz2", ".snappy", ".deflate", ".lz4")
cross_examine = examine_accuracy


def draw_limits(dice, high):
    most = dice.spread(high // 20, 8 * high) if dice.chance(60) else 256_000_000
    settings = {} if most == 256_000_000 else {MAX_SPLIT: most}
    if dice.chance(65):
        node, rack = sorted(
            dice.choice((most, dice.between(1, most), dice.spread(1, most))) for _ in range(2)
        )
        settings.update({PER_NODE: node, PER_RACK: rack})
    if dice.chance(15):
        # A limit of 0 falls back on the minimum size.
        settings[dice.choice((MAX_SPLIT, PER_NODE, PER_RACK))] = 0
        settings[MIN_SPLIT] = dice.choice((0, 0, most, dice.between(most // 2, most)))
    if dice.chance(4):
        settings[dice.choice((PER_NODE, PER_RACK))] = dice.choice((most + 1, most))
    return settings


def generate(dice, workspace):
    table = FileTable(dice, workspace, dice.choice(FORMATS))
    low, high = dice.choice(SIZES)
    for directory, least in table.draw_directories(dice.spread(1, 7), FORMATS):
        table.fill(
            directory, dice.spread(least, 30), lambda: dice.spread(low, high), odd=dice.choice((0, 0, 30))
        )
    settings = draw_limits(dice, high)
    for key in (RECURSIVE, SPLITTABLE, "hive.mapper.cannot.span.multiple.partitions"):
        if dice.chance(30):
            settings[key] = True
    gives_up = (
        workspace.profile == "0.13"
        and SPLITTABLE not in settings
        and any(
            path.suffix in CODECS and table.format_of(path) == "textfile"
            for path in workspace.table.rglob("*")
        )
    )
    route = draw_route(dice, workspace.profile, COMBINE, tez=30)
    return table.routed_case(route, settings, is_sized=None if gives_up else lambda path: False)


def branches(case, answer):
    for group in answer.get("groups", ()):
        yield f"combine: on {('no host', 'a node', 'racks')[min(len(group['hosts']), 2)]}"
    most = case.settings.get(MAX_SPLIT, 256_000_000)
    lengths = {(split["path"], split["offset"]): split["length"] for split in answer.get("splits", ())}
    for (path, offset), length in lengths.items():
        if most / 2 <= length < most and lengths.get((path, offset + length)) == length + 1:
            yield "combine: a block halved"
