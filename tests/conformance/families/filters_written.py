"""Filters on files with real rows, written by the release's own writer or by ORC's C++ library."""

import io
from datetime import date, datetime, timezone
from decimal import Decimal

import pyorc

from conformance.jvm import ALL_PROFILES
from conformance.predicates import (
    EVERY_TYPE,
    Filters,
    draw_stripe_values,
    kind_of,
    pruning_branches,
    statement_case,
)
from conformance.tables import struct_of

PROFILES = ALL_PROFILES
COUNT = 500
BRANCHES = ("filter: keeps no stripe", "filter: keeps some stripes", "filter: keeps every stripe")
STRIPES, ROWS = 8, 3

# Values that writers and readers get wrong: they bound nothing, are cut short, or sort in two ways.
AWKWARD = {
    "float": ("NaN", "-0.0"),
    "double": ("NaN", "-0.0", "Infinity"),
    "string": ("a" * 1100, "z" * 1100, "b ", "\uff5a", "\U0001f600"),
    "date": ("0001-01-01", "1500-06-15", "9999-12-31"),
}


def _draw_stripe(dice, awkwardness, nulls):
    columns = []
    for hive_type in EVERY_TYPE.values():
        values = draw_stripe_values(dice, hive_type, ROWS, nulls)
        if hive_type in AWKWARD and dice.chance(awkwardness):
            values[dice.between(0, ROWS - 1)] = dice.choice(AWKWARD[hive_type])
        columns.append(values)
    return list(zip(*columns))


def _native(kind, text):
    if kind == "timestamp":
        moment = datetime.strptime(text if "." in text else f"{text}.0", "%Y-%m-%d %H:%M:%S.%f")
        return moment.replace(tzinfo=timezone.utc)
    if "int" in kind:
        return int(text)
    parsers = {"boolean": "true".__eq__, "binary": str.encode, "decimal": Decimal, "date": date.fromisoformat}
    return {**parsers, "float": float, "double": float}.get(kind, str)(text)


def _write_with_cpp(path, stripes):
    kinds = [kind_of(hive_type) for hive_type in EVERY_TYPE.values()]
    content = io.BytesIO()
    with pyorc.Writer(content, struct_of(EVERY_TYPE), batch_size=ROWS, stripe_size=1) as writer:
        for row in (row for stripe in stripes for row in stripe):
            writer.write(
                tuple(None if text is None else _native(kind, text) for kind, text in zip(kinds, row))
            )
    path.write_bytes(content.getvalue())


def generate(dice, workspace):
    condition = Filters(dice, workspace.profile, EVERY_TYPE).condition()
    awkwardness = dice.choice((0, 0, 20))
    # Hive 0.13 throws on most stripes of nulls alone.
    nulls = workspace.profile != "0.13" or dice.chance(20)
    stripes = [_draw_stripe(dice, awkwardness, nulls) for _ in range(STRIPES)]
    workspace.table.mkdir()
    path = workspace.table / "000000_0"
    if dice.chance(40):
        _write_with_cpp(path, stripes)
    else:
        request = {"path": path, "schema": struct_of(EVERY_TYPE), "stripes": stripes}
        workspace.judge.ask({"action": "WriteOrc", "stride": 0 if dice.chance(5) else 10000, **request})
    return statement_case(dice, workspace, EVERY_TYPE, condition, declares=dice.chance(30))


def branches(case, answer):
    return pruning_branches(STRIPES, answer)
