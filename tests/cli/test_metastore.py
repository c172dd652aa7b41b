"""Tables by name, from a scripted metastore. tests/metastore has Hive's own."""

import subprocess

import pytest
from conftest import PROGRAM
from servers import isolated_environment
from servers.metastore import HANG_UP, LACKING, TEXT, Ids, Metastore, Refusal, Table
from servers.table import site_file
from support.notes import codes
from support.warehouse import MIB, UNGROUPED, fill, mappers, tables

COLUMNS = {"id": "bigint", "note": "string"}
INSERT_ONLY = {"transactional": "true", "transactional_properties": "insert_only"}


@pytest.fixture
def server(tmp_path):
    """Each file is one mapper. sales.orders has 1 + 2 + 4 of them, and 8 more that were never registered."""
    orders = tmp_path / "orders"
    fill(orders / "dt=2024-01-30/h=1", 1)
    fill(orders / "dt=10%3A00 %2F é/h=2", 2)
    fill(tmp_path / "moved", 4)
    fill(orders / "dt=unregistered/h=1", 8)
    fill(tmp_path / "flat", 3)
    partitions = {"dt=2024-01-30/h=1": None, "dt=10%3A00 %2F é/h=2": None}
    partitions["dt=2024-01-31/h=10"] = f"file:{tmp_path}/moved"
    known = {
        "sales.orders": Table(f"file:{orders}", COLUMNS, {"dt": "string", "h": "int"}, partitions),
        "default.flat": Table(f"file:{tmp_path}/flat", COLUMNS),
    }
    with Metastore(known) as running:
        yield running


@pytest.fixture
def ask(orcplan, server):
    """Gives the JSON of a command that succeeds, and the message of one that fails."""

    def run(*arguments, status=0, **options):
        command = (*arguments, "--metastore", server.uri, *UNGROUPED)
        if status in (1, 2):
            return orcplan(*command, status=status, **options).stderr
        return orcplan.json(*command, status=status, **options)

    return run


@pytest.fixture
def scan(ask, tmp_path):
    return lambda *arguments, **options: ask("scan", "--output", tmp_path / "s.db", *arguments, **options)


def fetched(server):
    requests = (arguments[1] for method, arguments in server.calls if method == "get_partitions_by_names_req")
    return [request[3] for request in requests]


@pytest.mark.parametrize("release", LACKING)
def test_a_table_is_what_is_registered_in_any_release(ask, server, release):
    server.release = release
    plan = ask("plan", "sales.orders")
    assert (plan["mappers"], plan["accuracy"]) == (7, "exact")
    assert all(method.startswith("get_") or method == "set_ugi" for method in server.methods())


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["Sales.ORDERS"], 7),
        (["`sales`.`orders`"], 7),
        (["`sales.orders`"], 7),
        (["orders", "--database", "Sales"], 7),
        (["flat"], 3),
        (["default.flat", "--database", "sales"], 3),
        (["sales.orders/dt=2024-01-31"], 4),
        (["sales.orders/dt=2024-01-31/h=10/", "sales.orders/dt=2024-01-30"], 5),
        (["sales.orders", "--where", "dt = '10:00 / é'"], 2),
        (["sales.orders", "--where", "h > 2"], 4),
        (["sales.orders", "--where", "h > 10"], 0),
    ],
)
def test_ways_to_name_a_table_and_its_partitions(ask, words, expected):
    assert ask("plan", *words)["mappers"] == expected


def test_a_path_that_exists_wins(ask, server, tmp_path):
    fill(tmp_path / "sales.orders", 2)
    assert ask("plan", "sales.orders", cwd=tmp_path)["mappers"] == 2
    assert server.calls == []
    assert ask("plan", "`sales`.orders", cwd=tmp_path)["mappers"] == 7


def test_other_commands_take_a_name(orcplan, server):
    assert len(orcplan.json("inspect", "sales.orders", "--metastore", server.uri)["files"]) == 7
    for command in (["tune", "--target=3"], ["bench", "--repeats=1"]):
        server.calls.clear()
        orcplan(*command, "flat", "--metastore", server.uri)
        assert "get_table_req" in server.methods()


def test_only_the_partitions_kept_are_fetched_and_in_batches(ask, server, tmp_path):
    (tmp_path / "empty").mkdir()
    names = {f"d={day}/h={hour}": f"{tmp_path}/empty" for day in range(30) for hour in range(24)}
    server.tables["default.big"] = Table(tmp_path, keys={"d": "int", "h": "int"}, partitions=names)
    plan = ask("plan", "big", "--where", "d = 7")
    assert fetched(server) == [[f"d=7/h={hour}" for hour in range(24)]]
    assert len(server.calls) == 4
    assert "696" in next(note["message"] for note in plan["reasons"] if "prunes" in note["message"])
    server.calls.clear()
    ask("plan", "big")
    assert [len(batch) for batch in fetched(server)] == [300, 300, 120]


def test_the_definition_comes_with_the_name(orcplan, ask, server, tmp_path):
    assert "note" in ask("plan", "flat", "--columns", "notes", status=2)
    (tmp_path / "raw").mkdir()
    (tmp_path / "raw/a").write_text("heading\n" + "1\n" * 500)
    header = {"skip.header.line.count": "1"}

    def splits(**properties):
        server.tables["default.raw"] = Table(tmp_path / "raw", format=TEXT, **properties)
        return ask("plan", "raw", "--hive=3.1", "--set=mapreduce.job.maps=4")["physical_splits"]

    assert splits() == 4
    assert splits(properties=header) == splits(serde_properties=header) == 1
    assert splits(serde_properties=header, properties={"skip.header.line.count": "0"}) == 4


def test_each_partition_has_its_own_format(ask, server, tmp_path):
    (tmp_path / "text").mkdir()
    (tmp_path / "text/a").write_text("1\n2\n")
    server.tables["sales.orders"].partitions["dt=old/h=1"] = (tmp_path / "text", TEXT)
    plan = ask("plan", "sales.orders", "--set=mapreduce.job.maps=1")
    assert (plan["mappers"], plan["accuracy"]) == (8, "exact")
    assert ask("plan", "sales.orders/dt=old", "--stored-as=orc", status=3)["problems"]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("sales.ordres", "did you mean sales.orders or sales.order?"),
        ("sale.order", "did you mean sales.order or sales.orders?"),
        ("orders", "did you mean sales.orders?"),
        ("sales.customers", "and no file or directory sales.customers"),
        ("sales.orders/dt=2025", "sales.orders has no partition dt=2025"),
        ("flat/dt=1", "default.flat has no partition dt=1"),
    ],
)
def test_a_mistyped_name_gets_the_nearest(ask, server, typed, message):
    server.tables["sales.order"] = server.tables["default.flat"]
    assert message in ask("plan", typed, status=1)


def test_a_plan_is_of_one_table(ask):
    assert "different tables" in ask("plan", "flat", "sales.orders", status=2)


@pytest.mark.parametrize(
    ("oddity", "message"),
    [
        ({"kind": "VIRTUAL_VIEW", "location": None}, "is a view"),
        ({"properties": {"storage_handler": "a.HBaseStorageHandler"}}, "through a.HBaseStorageHandler"),
        ({"properties": {"table_type": "ICEBERG"}}, "through Iceberg"),
        ({"properties": {"spark.sql.sources.provider": "delta"}}, "through Delta Lake"),
        ({"format": "org.apache.hudi.hadoop.HoodieParquetInputFormat"}, "HoodieParquetInputFormat"),
        ({"properties": {"skip.header.line.count": "one"}}, '"one"'),
        ({"location": None}, "no location"),
        ({"location": "abfs://c@a/t"}, "abfs:// is not supported"),
        ({"location": "s3n://KEY:hush/hush@bucket/t"}, "without a user or password"),
        ({"keys": {"a": "int", "b": "int"}, "partitions": {"a=1": None}}, "a partition with 1 value"),
    ],
)
def test_an_odd_table_fails_its_plan_and_is_one_problem_of_a_scan(
    ask, scan, server, tmp_path, oddity, message
):
    server.tables["default.odd"] = Table(**{"location": tmp_path / "flat", **oddity})
    refusal = ask("plan", "odd", status=1)
    assert "default.odd" in refusal and message in refusal
    is_view = "kind" in oddity
    result = scan(status=0 if is_view else 3)
    assert [message in problem["message"] for problem in result["problems"]] == ([] if is_view else [True])
    assert mappers(result)["sales.orders"] == 7
    assert "hush" not in refusal + str(result) and b"hush" not in (tmp_path / "s.db").read_bytes()


@pytest.mark.parametrize(
    ("oddity", "code"),
    [
        ({"columns": {"id": "bigint", "note": "struct<a b:int>"}}, "columns_not_understood"),
        ({"has_skew_directories": True}, "skew_directories"),
    ],
)
def test_what_is_not_modelled_makes_an_estimate(ask, server, tmp_path, oddity, code):
    server.tables["default.odd"] = Table(tmp_path / "flat", **oddity)
    plan = ask("plan", "odd")
    assert (plan["mappers"], plan["accuracy"], codes(plan["warnings"])) == (3, "estimate", [code])


def test_a_partition_that_is_withheld_or_has_another_serde_is_said(ask, server):
    server.script = lambda method, _: method.endswith("names_req") and (
        lambda reply: reply.replace(b"Orc.S", b"Own.S", 1)
    )
    assert "mixed_serdes" in codes(ask("plan", "sales.orders")["warnings"])
    partitions = server.tables["sales.orders"].partitions
    server.script = lambda method, _: method.endswith("names_req") and partitions.pop("dt=2024-01-30/h=1")
    plan = ask("plan", "sales.orders")
    assert (plan["mappers"], plan["accuracy"]) == (6, "estimate")
    assert "partitions_withheld" in codes(plan["warnings"])


def test_partitions_on_another_file_system_are_planned_or_named(ask, scan, server, tmp_path):
    files = ("/w/d=1/a", "/w/d=2/a", "/cold/d=3/a", "/cold/d=3/b", "/cold/d=3/c")
    rows = (f"-rw-r--r--   3 hive hive 1000 2024-01-31 10:00 {path}\n" for path in files)
    (tmp_path / "ls").write_text("".join(rows))
    listed = ("--listing", tmp_path / "ls", "--set=mapreduce.job.maps=1")
    places = {"d=1": None, "d=2": None, "d=3": "hdfs://archive/cold/d=3"}
    server.tables = {"default.t": Table("hdfs://hot/w", keys={"d": "int"}, partitions=places, format=TEXT)}
    assert ask("plan", "t", "--where", "d = 3", *listed)["files"] == 3
    plan = ask("plan", "t", *listed, status=3)
    assert (plan["files"], plan["accuracy"]) == (2, "estimate")
    ((path, message),) = ((problem["path"], problem["message"]) for problem in plan["problems"])
    assert path == "hdfs://archive/cold" and "1 partition, such as d=3" in message
    found = {name: table["files"] for name, table in tables(scan(*listed)).items()}
    assert found == {"default.t@hdfs://hot/w": 2, "default.t@hdfs://archive/cold": 3}


def read_directories(plan):
    return sorted({split["path"].split("/")[-2] for split in plan["splits"]})


@pytest.mark.parametrize(
    ("release", "on_disk", "seen"),
    [
        ("4.1", "delta_1_1_0 delta_2_2_0 delta_4_4_0 delta_5_5_0 delta_7_7_0", "delta_1_1_0 delta_5_5_0"),
        ("4.1", "delta_1_1_0 delta_2_3 delta_4_4", "delta_1_1_0 delta_2_3"),
        ("4.1", "delta_1_1_0 base_2", "delta_1_1_0"),
        ("4.1", "delta_1_1_0 base_4", "delta_1_1_0"),
        ("4.1", "delta_1_1_0 base_5", "base_5"),
        ("4.1", "delta_1_1_0 base_2_v10", "base_2_v10"),
        ("4.1", "delta_1_1_0 base_3_v20 base_3_v21 base_3_v31", "delta_1_1_0"),
        ("4.1", "delta_1_1_0 base_5_v10", "delta_1_1_0"),
        ("3.1", "delta_1_1_0 base_2/_metadata_acid", "base_2"),
    ],
)
def test_only_committed_writes_are_read(ask, server, tmp_path, release, on_disk, seen):
    for directory, _, mark in (name.partition("/") for name in on_disk.split()):
        fill(tmp_path / "t" / directory, 1)
        if mark:
            (tmp_path / "t" / directory / mark).write_text("{}")
    server.release, server.transactions = release, Ids(30, open=(20,), aborted=(21, 22))
    writes = Ids(6, open=(4,), aborted=(2,))
    server.tables["default.t"] = Table(tmp_path / "t", COLUMNS, properties=INSERT_ONLY, writes=writes)
    plan = ask("plan", "t", "--detail", "--hive", release)
    assert read_directories(plan) == seen.split()
    assert "writes_committed" not in codes(plan["assumptions"])
    assert server.calls[-1] == ("get_valid_write_ids", {1: {1: ["default.t"], 2: "30:20:20:21,22"}})


def test_before_hive_3_directories_are_named_by_transaction(ask, server, tmp_path):
    for directory, files in (("base_2", 1), ("base_5", 2)):
        fill(tmp_path / "t" / directory, files)
        for path in (tmp_path / "t" / directory).iterdir():
            path.rename(path.with_name(f"bucket_{path.name[1:6]}"))
    server.release, server.transactions = "2.3", Ids(9, open=(4,), aborted=(2,))
    server.tables["default.t"] = Table(tmp_path / "t", properties={"transactional": "true"}, buckets=2)
    assert read_directories(ask("plan", "t", "--detail", "--hive=2.3")) == ["base_2"]


def test_a_snapshot_keeps_that_writes_were_checked(orcplan, scan, server, tmp_path):
    fill(tmp_path / "t/delta_1_1_0", 1)
    (tmp_path / "t/delta_2_2_0").mkdir()
    (tmp_path / "t/delta_2_2_0/000000_0").write_text("ORC, half written")
    server.tables["default.t"] = Table(tmp_path / "t", properties=INSERT_ONLY, writes=Ids(2, open=(2,)))
    assert mappers(scan())["default.t"] == 1
    assumed = codes(orcplan.json("plan", "t", "--snapshot", tmp_path / "s.db")["assumptions"])
    assert "uncommitted_writes" in assumed and "writes_committed" not in assumed
    fill(tmp_path / "t/delta_2_2_0", 1)
    server.tables["default.t"].writes = Ids(2)
    assert mappers(scan("--previous", tmp_path / "s.db"))["default.t"] == 2


def test_a_scan_with_no_root_takes_every_table(orcplan, scan, server, tmp_path):
    assert mappers(scan()) == {"default.flat": 3, "sales.orders": 7}
    assert orcplan.json("plan", "orders", "--database=sales", "--snapshot", tmp_path / "s.db")["mappers"] == 7
    assert mappers(scan("sales.orders")) == {"sales.orders": 7}
    for choice in ("--database=sales", "--exclude=default.*"):
        server.calls.clear()
        assert mappers(scan(choice)) == {"sales.orders": 7}
        assert "default" not in str(server.calls)
    shards = [mappers(scan(f"--shard={number}/2")) for number in (1, 2)]
    assert sum(map(len, shards)) == 2 and shards[0] | shards[1] == {"default.flat": 3, "sales.orders": 7}


def refuse(number, text):
    raise Refusal(number, text)


@pytest.mark.parametrize(
    ("method", "fault", "code"),
    [
        ("get_table_req", lambda: refuse(1, "java.security.AccessControlException: x\n\tat y"), "denied"),
        ("get_table_req", lambda: refuse(2, "table not found"), "gone"),
        ("get_partition_names", lambda: refuse(1, "javax.jdo.JDOException"), "unreadable"),
        ("get_partitions_by_names_req", lambda: refuse(2, "table not found"), "gone"),
        ("get_partitions_by_names_req", lambda: HANG_UP, "unreadable"),
        ("get_all_tables", lambda: refuse(1, "Permission denied"), "denied"),
    ],
)
def test_trouble_with_one_table_never_ends_a_scan(scan, server, method, fault, code):
    server.tables["tail.last"] = server.tables["default.flat"]
    server.script = (
        lambda called, arguments: fault() if called == method and "sales" in str(arguments) else None
    )
    result = scan(status=3)
    assert codes(result["problems"]) == [code]
    assert {name for name, count in mappers(result).items() if count} == {"default.flat", "tail.last"}


def test_only_settings_that_the_user_gave_are_called_unused(orcplan, server, tmp_path):
    unused = {"hive.tez.container.size": 4096, "mapreduce.job.maps": 7}
    site_file(tmp_path / "hive-site.xml", {"hive.metastore.uris": server.uri, **unused})
    site_file(tmp_path / "core-site.xml", {"io.file.buffer.size": 4096})
    environment = isolated_environment(HADOOP_CONF_DIR=tmp_path, HIVE_CONF_DIR=tmp_path)
    text = orcplan("plan", "flat", "--slots=9", "--strict", env=environment, cwd="/").stdout
    assert f"settings from {tmp_path}/*-site.xml\n" in text
    given = orcplan.json("plan", "flat", "--conf", tmp_path, env=environment, cwd="/")
    assert codes(given["warnings"]) == ["setting_unused"] * 2
    orcplan("scan", "--output", tmp_path / "s.db", env=environment, status=None)
    assert orcplan.json("plan", "default.flat", "--snapshot", tmp_path / "s.db")["warnings"] == []


def test_the_site_files_name_the_metastore_and_apply(orcplan, server, tmp_path):
    def plan(*arguments, status=0, **variables):
        environment = isolated_environment(**variables)
        if "HIVE_HOME" in variables:
            del environment["HIVE_CONF_DIR"]
        return orcplan("plan", "flat", *arguments, env=environment, status=status, cwd="/")

    for key in ("hive.metastore.uris", "metastore.thrift.uris"):
        site_file(tmp_path / "conf/hive-site.xml", {key: server.uri, "hive.execution.engine": "mr"})
        assert "on MapReduce" in plan(HIVE_CONF_DIR=tmp_path / "conf").stdout
    assert "on MapReduce" in plan(HIVE_HOME=tmp_path).stdout
    assert "on Tez" in plan("--set", f"hive.metastore.uris={server.uri}").stdout
    server.calls.clear()
    assert "/flat: No such file" in plan("--no-site-conf", HIVE_CONF_DIR=tmp_path / "conf", status=1).stderr
    assert "--metastore" in orcplan("scan", "--output", tmp_path / "s.db", status=2).stderr
    assert server.calls == []


@pytest.mark.parametrize(
    ("kind", "purge", "remedy", "code"),
    [
        ("MANAGED_TABLE", {}, "concatenate", None),
        ("EXTERNAL_TABLE", {}, None, "external"),
        ("EXTERNAL_TABLE", {"external.table.purge": "TRUE"}, "rewrite", None),
    ],
)
def test_a_tables_type_decides_what_is_advised(orcplan, server, tmp_path, kind, purge, remedy, code):
    fill(tmp_path / "small", 12, size=MIB)
    server.tables["default.small"] = Table(f"file:{tmp_path}/small", kind=kind, properties=purge)
    orcplan("scan", "default.small", "--metastore", server.uri, "--slots=1", "--output", tmp_path / "s.db")
    (advice,) = orcplan.json("report", tmp_path / "s.db")["advice"]
    assert (advice["remedy"], advice["code"]) == (remedy, code)


def test_the_text_of_a_scan_names_the_table_that_was_denied(orcplan, server, tmp_path):
    server.script = (
        lambda called, arguments: refuse(1, "Permission denied")
        if called == "get_table_req" and "sales" in str(arguments)
        else None
    )
    text = orcplan("scan", "--metastore", server.uri, "--output", tmp_path / "s.db", status=None).stdout
    assert "- sales.orders: " in text


@pytest.mark.parametrize("named", [True, False])
def test_a_table_that_a_scan_could_not_have_seen_is_not_gone(orcplan, ask, server, tmp_path, named):
    ask("scan", "--output", tmp_path / "1.db")
    server.script = lambda called, arguments: (
        refuse(1, "Permission denied") if called == "get_all_tables" and "sales" in str(arguments) else None
    )
    ask("scan", *["flat"] * named, "--output", tmp_path / "2.db", status=None)
    changes = tables(orcplan.json("diff", tmp_path / "1.db", tmp_path / "2.db", status=None))
    assert (changes["default.flat"]["status"], changes["sales.orders"]["status"]) == ("unchanged", "left_out")


def test_the_library_takes_a_name(orcplan, server):
    command = [PROGRAM.with_name("orcplan-replan"), "sales.orders", f"metastore={server.uri}", "--", "--"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert (
        int(printed[1])
        == orcplan.json("plan", "sales.orders", "--metastore", server.uri)["physical_splits"]
        == 7
    )
