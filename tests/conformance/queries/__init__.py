"""One module a set of whole queries; each is found by being here.

A module has SETUP, the statements that make its tables, and QUERIES. In both, ${warehouse} is the
warehouse's directory. A statement is text, or a pair of text and settings.
"""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Query:
    sql: str
    # What orcplan is pointed at, relative to the warehouse.
    location: str
    # How orcplan is told of the query: --columns, --where, --sql and the like.
    arguments: tuple = ()
    settings: dict = field(default_factory=dict)
    # About this many; orcplan is given the number that Hive logs.
    slots: int = 10


def numbers(count):
    """A subquery whose column n counts from 0."""
    return f"(select posexplode(split(space({count - 1}), ' ')) as (n, unused)) numbers"
