"""How many mappers Hive will launch for a table or a query, and why.

Keyword arguments are the command's options, with underscores for dashes. A list gives several values, a dict
several of KEY=VALUE, True gives a flag, and None or False leaves it out:

    orcplan.plan_table("sales.orders", hive="3.1", slots=200, set={"tez.grouping.max-size": 2**29})
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from ctypes import c_char_p, c_void_p
from dataclasses import replace
from datetime import datetime, timezone
from itertools import groupby
from typing import Any

from orcplan._library import call, each, encode, get, handle
from orcplan._results import Error, Note, Plan, Query, Result, Snapshot, Vertex

__all__ = ["Error", "Note", "Plan", "Query", "Result", "Snapshot", "Vertex"]
__all__ += ["plan_query", "plan_table", "read_snapshot"]
__version__: str = get("version").decode()

_ACCURACIES = ("exact", "range", "estimate", "hive_fails")
_TAKE_COMMAS = ("cluster", "columns", "metastore", "rewrite")
_NOTE_KINDS = ("reasons", "assumptions", "warnings", "problems")


def plan_table(*locations: str | os.PathLike[str], **options: object) -> Plan:
    """As `orcplan plan`: of a table's name, of directories, or with neither of the statement in `sql`."""
    with handle("table_new") as table:
        _set_options("table_set", table, options)
        call("table_read", table, (c_char_p * len(locations))(*map(encode, locations)), len(locations), None)
        with handle("plan_table", table, None) as plan:
            return _plan(get("plan_count", plan).contents, _notes("plan_note", plan))


def plan_query(
    path: str | os.PathLike[str] | None = None, *, text: str | None = None, **options: object
) -> Query:
    """As `orcplan query`: of a script or of EXPLAIN's output, in the file `path` or in `text`."""
    if (path is None) == (text is None):
        raise TypeError("plan_query() takes either a path or text")
    with handle("query_new") as query:
        _set_options("query_set", query, options)
        name = encode("text" if path is None else path)
        call("query_plan", query, name, None if text is None else encode(text), None)
        total, notes = get("query_total", query).contents, _notes("query_note", query, None)
        return Query(
            mappers=total.mappers,
            mappers_min=total.mappers_min,
            mappers_max=total.mappers_max,
            reducers=total.reducers,
            accuracy=_ACCURACIES[total.accuracy],
            unknown_vertices=total.unknown_vertices,
            vertices=tuple(_vertex(query, vertex) for vertex in each("query_vertex", query)),
            warnings=notes["warnings"],
            problems=notes["problems"],
        )


def read_snapshot(path: str | os.PathLike[str], *, partitions: bool = False) -> Snapshot:
    """The results that `orcplan scan` stored: of each table, and if asked of each of its partitions."""
    with handle("snapshot_read", encode(path), partitions) as snapshot:
        tables = {}
        for _, found in groupby(each("snapshot_result", snapshot), lambda result: result.table):
            table, *parts = (_result(snapshot, result) for result in found)
            tables[table.name] = replace(table, partitions=tuple(parts))
        scan, notes = get("snapshot_scan", snapshot).contents, _notes("snapshot_note", snapshot, None)
        started = datetime.fromtimestamp(scan.started_ms / 1000, timezone.utc)
        return Snapshot(started, scan.shard, scan.shard_count, tables, notes["warnings"], notes["problems"])


def _spell(value: object) -> str:
    if isinstance(value, (os.PathLike, bytes)):
        return os.fsdecode(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _values(option: str, value: object) -> list[str | None]:
    if value is None or isinstance(value, bool):
        return [None] if value else []
    if isinstance(value, Mapping):
        items = [f"{key}={_spell(item)}" for key, item in value.items() if item is not None]
    elif isinstance(value, Iterable) and not isinstance(value, (str, bytes)):
        items = [_spell(item) for item in value]
    else:
        items = [_spell(value)]
    return [",".join(items)] if option in _TAKE_COMMAS else [*items]


def _set_options(function: str, owner: c_void_p, options: Mapping[str, object]) -> None:
    for name, given in options.items():
        for value in _values(name, given):
            call(function, owner, encode(name.replace("_", "-")), None if value is None else encode(value))


def _text(text: bytes | None) -> str | None:
    return None if text is None else os.fsdecode(text)


def _known(number: int) -> int | None:
    return None if number < 0 else number


def _notes(function: str, *owners: object) -> dict[str, tuple[Note, ...]]:
    return {
        kind: tuple(
            Note(os.fsdecode(note.code), os.fsdecode(note.message), _text(note.path))
            for note in each(function, *owners, number)
        )
        for number, kind in enumerate(_NOTE_KINDS)
    }


def _plan(count: Any, notes: dict[str, tuple[Note, ...]]) -> Plan:
    return Plan(
        mappers=count.mappers,
        mappers_min=count.mappers_min,
        mappers_max=count.mappers_max,
        accuracy=_ACCURACIES[count.accuracy],
        files=count.files,
        bytes=count.bytes,
        stripes=_known(count.stripes),
        physical_splits=count.physical_splits,
        **notes,
    )


def _vertex(query: c_void_p, vertex: Any) -> Vertex:
    notes = _notes("query_note", query, vertex)
    del notes["problems"]
    return Vertex(
        statement=vertex.statement,
        source=os.fsdecode(vertex.source),
        dag=_text(vertex.dag),
        name=os.fsdecode(vertex.name),
        kind="reducer" if vertex.is_reducer else "map",
        table=_text(vertex.table),
        tasks=_known(vertex.tasks),
        tasks_min=_known(vertex.tasks_min),
        tasks_max=_known(vertex.tasks_max),
        accuracy=_ACCURACIES[vertex.accuracy],
        **notes,
    )


def _result(snapshot: c_void_p, result: Any) -> Result:
    count, notes = result.count.contents, _notes("snapshot_note", snapshot, result)
    return Result(
        name=os.fsdecode(result.partition or result.table),
        location=os.fsdecode(result.location),
        files=count.files,
        bytes=count.bytes,
        small_files=result.small_files,
        plan=_plan(count, notes) if count.mappers >= 0 else None,
        problems=notes["problems"],
        partitions=(),
    )
