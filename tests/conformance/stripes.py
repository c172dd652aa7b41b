"""Sparse ORC files whose stripe statistics describe drawn values."""

from __future__ import annotations

import struct
from datetime import date, datetime, timedelta
from decimal import Decimal

from support.orcfile import Stats, Stripe, parse_schema, write_orc

from conformance.predicates import TEXTS, VALUES, draw_stripe_values, kind_of
from conformance.tables import struct_of

ROWS = 4


def _bound(column, text):
    if column.kind == "float":
        return struct.unpack("f", struct.pack("f", float(text)))[0]
    if column.kind == "date":
        return (date.fromisoformat(text) - date(1970, 1, 1)).days
    if column.kind == "timestamp":
        moment = datetime.strptime(text if "." in text else f"{text}.0", "%Y-%m-%d %H:%M:%S.%f")
        return (moment - datetime(1970, 1, 1)) // timedelta(milliseconds=1)
    if column.kind == "char":
        return text.ljust(column.parameters[0])
    return {"double": float, "decimal": Decimal, "string": str, "varchar": str}.get(column.kind, int)(text)


def _statistics(dice, column, oddities, only_nulls):
    texts = [text for text in draw_stripe_values(dice, column.kind, ROWS, only_nulls) if text is not None]
    stats = Stats(len(texts), has_null=len(texts) < ROWS)
    if column.kind == "boolean":
        stats.total = texts.count("true")
    elif column.kind != "binary" and texts:
        bounds = [_bound(column, text) for text in texts]
        stats.minimum, stats.maximum = min(bounds), max(bounds)
        stats.total = sum(map(len, texts)) if column.kind in TEXTS else None
    if dice.chance(oddities):
        return dice.choice(
            (
                Stats(stats.count, stats.minimum, stats.maximum, stats.total, has_null=None),
                Stats(stats.count, typed=False),
                Stats(0),  # as Java writes it with indexes off
                Stats(ROWS, has_null=dice.chance(50), total=0 if column.kind != "double" else None),
            )
        )
    return stats


def write_stripes(dice, path, fields, count, oddities=0, only_nulls=True, **options):
    """`oddities` is the percentage of statistics that lack some part."""
    schema = struct_of(fields)
    columns = [column for column in parse_schema(schema) if kind_of(column.kind) in VALUES]
    stripes = [
        Stripe(
            1000 + number,
            ROWS,
            stats={column.id: _statistics(dice, column, oddities, only_nulls) for column in columns},
        )
        for number in range(count)
    ]
    write_orc(path, schema, stripes, **options)
