"""What the functions return, and raise. All of it can be pickled."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime


class Error(Exception):
    """`kind` is "invalid" (an option or a setting), "no_memory", "not_found", "unreadable" or "corrupt"."""

    def __init__(self, message: str, kind: str) -> None:
        super().__init__(message, kind)
        self.kind = kind

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True)
class Note:
    """`code` is stable, for programs. Only a problem has a `path`."""

    code: str
    message: str
    path: str | None


@dataclass(frozen=True)
class Plan:
    """One scan of one table.

    `accuracy` is "exact", "range", "estimate" or "hive_fails". `stripes` is None unless every tail was read.
    The first of the `reasons` is the one that decided, and `problems` are what could not be read.
    """

    mappers: int
    mappers_min: int
    mappers_max: int
    accuracy: str
    files: int
    bytes: int
    stripes: int | None
    physical_splits: int
    reasons: tuple[Note, ...]
    assumptions: tuple[Note, ...]
    warnings: tuple[Note, ...]
    problems: tuple[Note, ...]


@dataclass(frozen=True)
class Vertex:
    """`kind` is "map" or "reducer". Statements count from 1, and the tasks are None if they are unknown."""

    statement: int
    source: str
    dag: str | None
    name: str
    kind: str
    table: str | None
    tasks: int | None
    tasks_min: int | None
    tasks_max: int | None
    accuracy: str
    reasons: tuple[Note, ...]
    assumptions: tuple[Note, ...]
    warnings: tuple[Note, ...]


@dataclass(frozen=True)
class Query:
    """The sums leave out the `unknown_vertices`. `accuracy` is the weakest of the map vertices'."""

    mappers: int
    mappers_min: int
    mappers_max: int
    reducers: int
    accuracy: str
    unknown_vertices: int
    vertices: tuple[Vertex, ...]
    warnings: tuple[Note, ...]
    problems: tuple[Note, ...]


@dataclass(frozen=True)
class Result:
    """What a scan found of a table or a partition. Without a `plan`, the table's `problems` say why."""

    name: str
    location: str
    files: int
    bytes: int
    small_files: int
    plan: Plan | None
    problems: tuple[Note, ...]
    partitions: tuple[Result, ...]


@dataclass(frozen=True)
class Snapshot:
    """`tables` are by "db.table". A whole warehouse is shard 1 of 1."""

    started: datetime
    shard: int
    shard_count: int
    tables: dict[str, Result]
    warnings: tuple[Note, ...]
    problems: tuple[Note, ...]
