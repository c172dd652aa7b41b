"""--tables: what a metastore knows and the directories do not. tests/suites/metastore has a real one."""

import pytest
from support.warehouse import UNGROUPED, contents, fill, lay_out, mappers, query, tables

ORC = "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat"
TEXT = "org.apache.hadoop.mapred.TextInputFormat"


@pytest.fixture
def root(tmp_path):
    layout = {"t/d=1": 1, "t/d=2": 2, "t/d=unregistered": 9, "elsewhere": 4, "flat": 3}
    (tmp_path / "text").mkdir()
    (tmp_path / "text/a").write_text("ORC is mentioned here\n")
    return lay_out(tmp_path, layout)


@pytest.fixture
def scan(orcplan, root):
    def run(text, *arguments, status=0):
        (root / "tables.csv").write_bytes(text.format(root=root, ORC=ORC, TEXT=TEXT).encode())
        arguments = [
            "scan",
            "--tables",
            root / "tables.csv",
            "--output",
            root / "s.db",
            *UNGROUPED,
            *arguments,
        ]
        if status in (1, 2):
            return orcplan(*arguments, status=status).stderr
        return orcplan.json(*arguments, status=status)

    return run


CLEAN = """database,table,partition,location,format,buckets
sales,t,,{root}/t,{ORC},-1
sales,t,d=3,file:{root}/elsewhere,{ORC},-1
sales,t,d=1,{root}/t/d=1,{ORC},-1
sales,t,d=0,{root}/text,{TEXT},-1
sales,flat,,{root}/flat,{ORC},4
"""


def test_reads_exactly_the_registered_partitions(orcplan, scan, root):
    found = tables(scan(CLEAN))
    partitions = [(p["name"], p["files"], p["stripes"]) for p in found["sales.t"]["partitions"]]
    assert [each[:2] for each in partitions] == [("d=0", 1), ("d=1", 1), ("d=3", 4)]
    formats = query(root / "s.db", "SELECT format FROM partitions WHERE name <> ''")
    assert formats == [("text",), ("orc",), ("orc",)]
    assert (found["sales.t"]["format"], found["sales.t"]["location"]) == (None, f"{root}/t")
    assert orcplan.json("plan", "sales.t/d=3", "--snapshot", root / "s.db")["mappers"] == 4
    assert orcplan.json("plan", "sales.t", "--snapshot", root / "s.db", "--where=d=3")["mappers"] == 4


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", "\t").replace("\t\t", "\tNULL\t"),
        CLEAN.replace(",", ";").replace(";;", ";\\N;").replace("\n", "\r\n"),
        "Export of 2024-01-31\n\n" + CLEAN.replace("sales", "Sales") + "\n(5 rows)\n",
        CLEAN.replace(
            "database,table,partition,location,format,", "DB_NAME,TBL_NAME,PART_NAME,LOCATION,INPUT_FORMAT,"
        ),
        CLEAN.replace("database,", "").replace("sales,", "sales.").replace("{ORC}", "ORC"),
        CLEAN + CLEAN,
    ],
)
def test_other_spellings_give_the_same_snapshot(scan, root, text):
    scan(CLEAN)
    expected = contents(root / "s.db")
    scan(text)
    assert contents(root / "s.db") == expected


def test_without_rows_of_partitions_the_count_of_keys_decides(scan):
    rows = """table,location,partition_keys
    unsaid,{root}/t,
    none_registered,{root}/t,1
    unpartitioned,{root}/t,0
    """
    found = tables(scan(rows, "--set=mapreduce.input.fileinputformat.input.dir.recursive=true"))
    assert {name: (table["files"], len(table["partitions"])) for name, table in found.items()} == {
        "default.unsaid": (12, 3),
        "default.none_registered": (0, 0),
        "default.unpartitioned": (12, 0),
    }


def test_the_export_wins_over_the_layout(scan, root):
    result = scan("table,partition,location\nt,d=2,{root}/t/d=2\n", root, "--include=t,flat")
    assert mappers(result) == {"default.flat": 3, "default.t": 2}


def test_table_properties_reach_the_plan_and_the_snapshot(orcplan, scan, root):
    fill(root / "mm/delta_0000001_0000001_0000", 2)
    fill(root / "mm", 5)
    header = "table,location,transactional,transactional_properties\n"
    ignoring = "--set=hive.mm.allow.originals=false"
    result = scan(header + "mm,{root}/mm,TRUE,insert_only\n", ignoring)
    assert mappers(result) == {"default.mm": 2}
    assert orcplan.json("plan", "mm", "--snapshot", root / "s.db")["mappers"] == 2


def test_header_and_footer_lines_are_stored_for_any_later_plan(orcplan, scan, root):
    def splits(*arguments):
        plan = orcplan.json("plan", *arguments, "--engine=tez", "--detail")
        assert plan["accuracy"] == "exact"
        return plan["splits"]

    def ddl(header):
        properties = f"'skip.header.line.count'='{header}', 'skip.footer.line.count'='1'"
        (root / "ddl").write_text(
            f"create table h (a string) partitioned by (d int) tblproperties ({properties})"
        )
        return "--table-ddl", root / "ddl"

    stored = ("--snapshot", root / "s.db")
    for day, header in ((1, 1), (2, 1), (3, 2)):
        (root / f"h/d={day}").mkdir(parents=True)
        (root / f"h/d={day}/a").write_text("heading" * day + "\n1\n2\n3\ntotal\n")
        scan(
            f"table,location,header_lines,footer_lines\nh,{{root}}/h,{header},1\n",
            "--previous",
            root / "s.db",
        )
        assert splits("h", *stored) == splits(root / "h", *ddl(header))
    assert splits("h/d=2", *stored) == splits(root / "h/d=2", *ddl(2))
    assert splits("h/d=2", *stored)[0]["offset"] == len("headingheading\n1")
    assert "header_lines" in orcplan("plan", "h", *stored, "--engine=tez", *ddl(1), status=1).stderr


def test_what_cannot_be_planned_is_named(scan):
    rows = """table,partition,location,format,storage_handler
    good,,{root}/flat,orc,
    azure,,abfs://c@a/t,orc,
    hudi,,{root}/flat,org.apache.hudi.hadoop.HoodieParquetInputFormat,
    ice,,{root}/flat,,org.apache.iceberg.mr.hive.HiveIcebergStorageHandler
    holed,d=1,{root}/t/d=1,orc,
    holed,d=9,{root}/t/d=9,orc,
    view,,,,
    """
    result = scan(rows, status=3)
    assert [(p["table"], p["code"]) for p in result["problems"]] == [
        ("default.azure", "unsupported"),
        ("default.holed", "gone"),
        ("default.hudi", "unsupported"),
        ("default.ice", "unsupported"),
        ("default.view", "unsupported"),
    ]
    assert {name for name, count in mappers(result).items() if count} == {"default.good", "default.holed"}
    assert tables(result)["default.holed"]["accuracy"] == "estimate"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sales,t,/w/t\n", "no header row"),
        (
            "name,location\nt,/w/t\n",
            'tables.csv:2: the row names no table; the header needs a column "table"',
        ),
        ("table,partition,location\nt,2024,/w/t\n", "key=value"),
        ("table,location,buckets\nt,/w/t,many\n", 'buckets "many"'),
        ("table,location,transactional\nt,/w/t,perhaps\n", "not true or false"),
        ("table,partition,location\nt,d=1,/a\nt,d=1,/b\n", "two locations"),
        ("table,partition,location\nt,,/a\nt,,/b\nt,d=1,/a/d=1\n", "cannot be told apart"),
    ],
)
def test_an_ambiguous_export_is_refused(scan, root, text, message):
    assert message in scan(text, status=1)
    assert not list(root.glob("s.db*"))


@pytest.mark.parametrize("secret", ["hush", "hush/hush", "12%2Fhush"])
def test_keys_in_a_location_are_neither_shown_nor_stored(scan, root, secret):
    rows = f"table,location\nold,s3n://AKIA:{secret}@bucket/t\nflat,{{root}}/flat\nv,viewfs://ns:1/a@b\n"
    result = scan(rows, status=3)
    assert [problem["path"] for problem in result["problems"]] == ["s3n://***@bucket/t", "viewfs://ns:1/a@b"]
    assert "hush" not in str(result)
    assert b"hush" not in (root / "s.db").read_bytes()


def test_partitions_under_an_unknown_heading_are_not_taken_for_empty_tables(scan):
    rows = "table,{},location,partition_keys\nt,,{{root}}/t,1\nt,d=2,{{root}}/t/d=2,1\n"
    assert 'needs a column "partition"' in scan(rows.format("spec"), status=1)
    assert mappers(scan(rows.format("partition"))) == {"default.t": 2}
