"""Unfiltered scans of ORC tables: defaults, strategies, and which columns count as read."""

from conformance.queries import Query, numbers
from conformance.settings import MAX_SPLIT, MIN_SPLIT, STRATEGY

SMALL_STRIPES = "tblproperties ('orc.stripe.row.count'='5000', 'orc.rows.between.memory.checks'='1000')"
EVENT = "n id, cast(n % 100 as int) kind, md5(cast(n as string)) token, n * 1.5e0 score"

SETUP = [
    f"create table events stored as orc {SMALL_STRIPES} as select {EVENT} from {numbers(60_000)}",
    *[f"insert into events select {EVENT} from {numbers(rows)}" for rows in (35_000, 12_000, 900)],
    f"""create table typed stored as orc {SMALL_STRIPES} as select
        n % 2 = 0 flag, cast(n % 100 as tinyint) tiny, cast(n as bigint) big, cast(n as float) ratio,
        cast(n / 7 as decimal(12, 3)) price, date_add(date '2020-01-01', n % 900) born,
        cast(from_unixtime(n * 1000) as timestamp) seen, cast(n as char(9)) code,
        cast(if(n % 3 = 0, null, repeat('v', n % 30)) as varchar(30)) note,
        unhex(md5(cast(n as string))) digest, array(n, n + 1, n + 2) items,
        map('a', cast(n as string)) labels, named_struct('x', n, 'y', cast(n as string)) place
        from {numbers(40_000)}""",
    "create table daily (id int, token string) partitioned by (dt string) stored as orc " + SMALL_STRIPES,
    *["insert into daily partition (dt) select id, token, concat('d', kind % 6) from events"] * 2,
    "create table bucketed (id int, token string) clustered by (id) into 8 buckets stored as orc",
    "insert into bucketed select id, token from events",
    # The same files under a table that has their columns in another order.
    """create external table reordered (token string, score double, id int, kind int) stored as orc
        location 'file://${warehouse}/events'""",
    f"""create table wide stored as orc {SMALL_STRIPES} as select
        n, repeat('x', 900) body from {numbers(200_000)}""",
]

# The tables are small, so the sizes are scaled down with them.
SCALED = {MAX_SPLIT: 100_000, "tez.grouping.min-size": 100_000, "tez.grouping.max-size": 2_000_000}
ETL = {**SCALED, STRATEGY: "ETL"}
HEAVY_HYBRID = {"tez.grouping.min-size": 2_000_000, "tez.grouping.max-size": 8_000_000}
HEAVY = {**ETL, **HEAVY_HYBRID}
BY_NAME = {"orc.force.positional.evolution": False, "hive.exec.schema.evolution": False}
NO_SHORTCUTS = {"hive.compute.query.using.stats": False, "hive.fetch.task.conversion": "none"}


def scan(sql, location, columns, settings, slots=10):
    arguments = () if columns is None else ("--columns", columns)
    return Query(sql, location, arguments, {**NO_SHORTCUTS, **settings}, slots)


QUERIES = [
    # Stock sizes.
    scan("select max(token) from events", "events", "token", {}),
    scan("select count(distinct id) from daily", "daily", "id", {}, slots=30),
    scan("select max(body) from wide", "wide", "body", {MAX_SPLIT: 1000}),
    scan("select sum(n) from wide", "wide", "n", {MAX_SPLIT: 1000}),
    # Columns.
    scan("select * from events", "events", None, SCALED),
    scan("select count(*) from events", "events", "", SCALED),
    scan("select sum(id) from events", "events", "id", SCALED),
    scan("select kind, avg(score) from events group by kind", "events", "kind,score", SCALED),
    scan("select max(a) from (select length(token) a, score b from events) e", "events", "token", SCALED),
    scan("select sum(id) from events where length(token) + kind > 40", "events", "id,kind,token", SCALED),
    scan("select id from events order by score limit 5", "events", "id,score", SCALED),
    scan("select dt, count(*) from daily group by dt", "daily", "", ETL),
    scan("select max(token) from reordered", "events", "id", SCALED),
    scan("select max(token) from reordered", "events", "token", {**SCALED, **BY_NAME}),
    # Types.
    scan("select * from typed", "typed", None, HEAVY),
    scan(
        "select max(flag), max(tiny), max(big), max(ratio) from typed", "typed", "flag,tiny,big,ratio", HEAVY
    ),
    scan("select max(price), max(born), max(seen) from typed", "typed", "price,born,seen", HEAVY),
    scan("select max(code), max(note), max(length(digest)) from typed", "typed", "code,note,digest", HEAVY),
    scan("select max(items[1]), max(labels['a']) from typed", "typed", "items,labels", HEAVY),
    scan("select max(place.x) from typed", "typed", "place", HEAVY),
    # Strategies.
    scan("select max(token) from events", "events", "token", {**SCALED, STRATEGY: "BI"}),
    scan("select max(token) from bucketed", "bucketed", "token", HEAVY_HYBRID, slots=4),
    scan("select max(token) from bucketed", "bucketed", "token", HEAVY_HYBRID, slots=20),
    scan("select max(id) from daily where dt = 'd3'", "daily/dt=d3", "id", SCALED),
    scan(
        "select max(token) from events",
        "events",
        "token",
        {
            STRATEGY: "ETL",
            "fs.local.block.size": 262_144,
            "fs.file.impl.disable.cache": True,
            MIN_SPLIT: 1000,
            "tez.grouping.min-size": 1_000_000,
        },
    ),
    # Grouping.
    scan("select max(token) from daily", "daily", "token", {**ETL, "tez.grouping.split-count": 5}),
    scan(
        "select max(id) from daily",
        "daily",
        "id",
        {**ETL, "tez.grouping.min-size": 1000, "tez.grouping.split-waves": 0.5},
    ),
    scan(
        "select max(id) from events",
        "events",
        "id",
        {**ETL, "tez.grouping.by-count": True, "tez.grouping.by-length": False},
    ),
    scan("create table copied stored as orc as select id, token from events", "events", "id,token", SCALED),
]
