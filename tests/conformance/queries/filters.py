"""Filtered scans, which orcplan is told of by the statement itself."""

from conformance.predicates import INDEX_FILTER
from conformance.queries import Query, numbers
from conformance.settings import MAX_SPLIT, STRATEGY

SMALL_STRIPES = "tblproperties ('orc.stripe.row.count'='2000', 'orc.rows.between.memory.checks'='1000')"

SETUP = [
    f"""create table sorted stored as orc {SMALL_STRIPES} as select
        n id, cast(n div 5000 as tinyint) batch, lpad(cast(n as string), 6, '0') code, n * 0.5e0 score,
        cast(n / 4 as decimal(10, 2)) price, date_add(date '2020-01-01', int(n div 500)) born,
        cast(date_add(date '2020-01-01', int(n div 500)) as timestamp) seen, n < 9000 early,
        if(n between 20000 and 29999, null, n) gappy
        from {numbers(40_000)}""",
    "create table visits (log_date string, area_city string, channel_id int, a int) "
    f"partitioned by (dt string, hh24 string) stored as orc {SMALL_STRIPES}",
    """insert into visits partition (dt, hh24) select code, code, 179550000 + id, batch,
        concat('2016110', 8 + id % 2), if(id % 3 = 0, '07', '19') from sorted order by 3""",
]

SETTINGS = {
    STRATEGY: "ETL",
    MAX_SPLIT: 1000,
    "tez.grouping.min-size": 100_000,
    "tez.grouping.max-size": 400_000,
    "hive.compute.query.using.stats": False,
    "hive.fetch.task.conversion": "none",
}


def statement(sql, location="sorted", settings=None):
    return Query(sql, location, ("--sql", sql), {**SETTINGS, **(settings or {})})


QUERIES = [
    statement("select max(code) from sorted where id between 5000 and 12000"),
    statement("select max(code) from sorted where id between 5000 and 12000", settings={INDEX_FILTER: False}),
    statement("select max(code) from sorted where id < 3000", settings={STRATEGY: "BI"}),
    statement("select count(*) from sorted where code >= '030000' or batch in (0, 2)"),
    statement("select sum(id) from sorted where price > 9000.5 and score < 19000"),
    statement(
        "select sum(id) from sorted where born = '2020-02-01' or seen > timestamp '2020-03-15 00:00:00'"
    ),
    statement("select sum(id) from sorted where gappy is null and not early"),
    statement("select sum(id) from sorted where id > 2.5e4 and code like '03%'"),
    statement("select sum(id) from sorted where id > 1000000"),
    statement("select batch, max(score) from sorted s group by batch having batch > 5"),
    statement("create table late stored as orc as select id, code from sorted where id >= 36000"),
    statement(
        "select count(1) from (select a, count(1) from visits where dt='20161109' group by a) a", "visits"
    ),
    statement(
        "select log_date, area_city from visits where dt='20161109' and hh24='19' and channel_id=179569143 "
        "limit 100",
        "visits",
    ),
    statement("select max(a) from visits where hh24 = 7", "visits"),
    statement("select max(a) from visits where dt = '19990101'", "visits"),
]
