"""Scans of text and the other formats, and scans that Tez does not group."""

from conformance.queries import Query, numbers
from conformance.queries.orc import NO_SHORTCUTS
from conformance.routes import COMBINE
from conformance.settings import MAX_SPLIT, MIN_SPLIT, STRATEGY

ROW = "n id, md5(cast(n as string)) token"
GZIP = {
    "hive.exec.compress.output": True,
    "mapreduce.output.fileoutputformat.compress.codec": "org.apache.hadoop.io.compress.GzipCodec",
}


def table(name, clauses, rows=(30_000, 9_000, 400)):
    return [
        f"create table {name} (id int, token string) {clauses} location 'placed://${{warehouse}}/{name}'",
        *[f"insert into {name} select {ROW} from {numbers(count)}" for count in rows],
    ]


SETUP = [
    *table("lines", "stored as textfile"),
    *table("zipped", "stored as textfile", rows=(20_000,)),
    *[(f"insert into zipped select {ROW} from {numbers(count)}", GZIP) for count in (40_000, 100)],
    *table("sequences", "stored as sequencefile"),
    *table("records", "stored as rcfile"),
    *table("columns_parquet", "stored as parquet"),
    *table("columns_avro", "stored as avro"),
    *table("columns_orc", "stored as orc"),
    *table("migrated", "partitioned by (dt string) stored as textfile", rows=()),
    "insert into migrated partition (dt) select id, token, concat('d', id % 3) from lines",
    "alter table migrated set fileformat orc",
    "insert into migrated partition (dt) select id, token, concat('e', id % 2) from lines",
]

SMALL = {"tez.grouping.min-size": 50_000, "tez.grouping.max-size": 300_000}
COMBINED = {"hive.tez.input.format": COMBINE, MAX_SPLIT: 200_000}
IN_CLIENT = {"hive.compute.splits.in.am": False}


def scan(name, settings, slots=10):
    return Query(
        f"select max(token) from {name}", name, ("--columns", "token"), {**NO_SHORTCUTS, **settings}, slots
    )


QUERIES = [
    scan("lines", {}),
    scan("lines", SMALL),
    scan("lines", {**SMALL, MIN_SPLIT: 20_000}, slots=30),
    scan("zipped", SMALL),
    *[scan(name, SMALL, slots=20) for name in ("sequences", "records", "columns_parquet", "columns_avro")],
    scan("migrated", {**SMALL, STRATEGY: "ETL"}),
    scan("lines", {"hive.tez.input.format": COMBINE}),
    *[scan(name, COMBINED) for name in ("lines", "zipped", "columns_orc", "columns_parquet", "migrated")],
    scan("migrated", {**COMBINED, "hive.mapper.cannot.span.multiple.partitions": True}),
    scan("lines", {**IN_CLIENT, "mapreduce.job.maps": 7}),
    scan("columns_orc", IN_CLIENT),
]
