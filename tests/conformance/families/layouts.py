"""Untidy directories: hidden, empty and stripe-less files, subdirectories, odd names, older schemas."""

from support.orcfile import Stats, parse_schema

from conformance.cluster import GIB, KIB, MIB
from conformance.settings import draw_grouping_settings, draw_split_settings
from conformance.tables import OrcTable, draw_stripes, even_stripes, struct_of

COUNT = 300
RECORDED = 20
BRANCHES = ("strategy: BI", "strategy: ETL", "splits: none")

# Splits of one length are ordered by path as a URI, where these sort differently than as bytes.
NAMES = ("a b", "a!b", "a%b", "a%20b", "a#b", "a+b", "a-b", "a.b", "aB", "ab", "a~b", "a^b", "é", "ｚ", "😀")
PARTITION_VALUES = ("a", "a b", "a-b", "a.b", "10%3A00", "100%25", "B", "é", "__HIVE_DEFAULT_PARTITION__")
HIDDEN = ("_SUCCESS", ".000000_0.crc", "_tmp.000000_0", ".hive-staging_1/000000_0", "sub/_temporary/0")
SUBDIRECTORIES = ("", "", "", "HIVE_UNION_SUBDIR_1/", "1/", "sub/deeper/")


def _write_odd_file(dice, table, path):
    kind = dice.choice(("empty", "no stripes", "zero counts", "older schema", "own block size"))
    size = dice.spread(KIB, GIB)
    if kind == "empty":
        table.write_bytes(path, b"")
    elif kind == "no stripes":
        table.write(path, [])
    elif kind == "zero counts":
        zeros = {column.id: Stats(0, typed=False) for column in parse_schema(struct_of(table.fields))}
        table.write_sized(path, size, stats=zeros)
    elif kind == "older schema":
        kept = list(table.fields.items())[: dice.between(1, len(table.fields))]
        table.write_sized(path, size, fields=dict(kept))
    else:
        block_size = dice.choice((16 * MIB, 512 * MIB))
        table.write(path, draw_stripes(dice, size, block_size), block_size=block_size)


def _fill(dice, table, directory, equal_size):
    for name in dice.sample(NAMES, dice.spread(0, 9)):
        path = directory / (dice.choice(SUBDIRECTORIES) + name)
        if dice.chance(40):
            _write_odd_file(dice, table, path)
        else:
            table.write(path, even_stripes(equal_size, 50 * MIB), length=equal_size + 8 * KIB)
    for name in dice.sample(HIDDEN, dice.between(0, 2)):
        table.write_bytes(directory / name, b"not ORC")


def generate(dice, workspace):
    table = OrcTable(dice, workspace)
    values = dice.sample(PARTITION_VALUES, dice.spread(0, 5))
    directories = [table.partition(f"k={value}") for value in values] or [workspace.table]
    equal_size = dice.spread(KIB, 300 * MIB)
    for directory in directories:
        _fill(dice, table, directory, equal_size)
    if dice.chance(85):
        # orcplan learns the table's columns from its files, so one of them must have them all.
        table.write_sized(directories[-1] / "newest", equal_size)
        columns = table.draw_columns()
    else:
        columns = None
    settings = {**draw_split_settings(dice), **draw_grouping_settings(dice, 10)}
    if dice.chance(15):
        settings["mapreduce.input.fileinputformat.input.dir.recursive"] = dice.chance(30)
    return table.case(settings, slots=dice.spread(0, 60), columns=columns)
