"""Scans of transactional tables that Hive wrote. orcplan is told nothing but their directories."""

from conformance.queries import Query, numbers
from conformance.queries.orc import NO_SHORTCUTS, SMALL_STRIPES
from conformance.routes import COMBINE
from conformance.settings import MAX_SPLIT, STRATEGY

TRANSACTIONS = {
    "hive.support.concurrency": True,
    "hive.txn.manager": "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
}
FULL = SMALL_STRIPES.replace("(", "('transactional'='true', ")
INSERT_ONLY = "tblproperties ('transactional'='true', 'transactional_properties'='insert_only')"
COLUMNS = "(id int, token string)"


def rows(count):
    return f"select n, md5(cast(n as string)) from {numbers(count)}"


STATEMENTS = [
    f"create table ledger {COLUMNS} stored as orc {FULL}",
    *[f"insert into ledger {rows(count)}" for count in (30_000, 12_000, 300)],
    "update ledger set token = 'changed' where id % 7 = 0",
    "delete from ledger where id % 11 = 0",
    f"create table replaced {COLUMNS} stored as orc {FULL}",
    f"insert into replaced {rows(9_000)}",
    f"insert overwrite table replaced {rows(25_000)}",
    f"insert into replaced {rows(4_000)}",
    f"create table converted {COLUMNS} stored as orc {SMALL_STRIPES}",
    *[f"insert into converted {rows(count)}" for count in (20_000, 6_000)],
    "alter table converted set tblproperties ('EXTERNAL'='FALSE', 'transactional'='true')",
    f"insert into converted {rows(15_000)}",
    f"create table dated {COLUMNS} partitioned by (dt string) stored as orc {FULL}",
    *["insert into dated partition (dt) select id, token, concat('d', id % 3) from replaced"] * 2,
    f"create table appended {COLUMNS} stored as textfile {INSERT_ONLY}",
    f"insert into appended {rows(5_000)}",
    f"insert overwrite table appended {rows(20_000)}",
    f"insert into appended {rows(8_000)}",
    f"create table appended_orc {COLUMNS} stored as orc {INSERT_ONLY}",
    *[f"insert into appended_orc {rows(count)}" for count in (20_000, 7_000)],
]
SETUP = [(statement, TRANSACTIONS) for statement in STATEMENTS]

SCALED = {MAX_SPLIT: 100_000, "tez.grouping.min-size": 100_000, "tez.grouping.max-size": 2_000_000}
TABLES = ("ledger", "replaced", "converted", "dated", "appended", "appended_orc")


def scan(name, settings, slots=10):
    settings = {**TRANSACTIONS, **NO_SHORTCUTS, **settings}
    return Query(f"select max(token) from {name}", name, ("--columns", "token"), settings, slots)


QUERIES = [
    *[scan(name, SCALED) for name in TABLES],
    scan("ledger", {}),
    scan("ledger", {**SCALED, STRATEGY: "BI"}, slots=2),
    *[scan(name, {**SCALED, "hive.tez.input.format": COMBINE}) for name in ("ledger", "appended")],
]
