"""A scan over WebHDFS: what it asks again the next night, and tables that span file systems."""

import pytest
from servers import isolated_environment
from servers.scripted import Reply, WebHdfs, remote_exception
from servers.table import ETL, HOSTS, PARTITIONS, Table, site_file
from support.fsck import Block
from support.warehouse import fill, tables, without


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path)


@pytest.fixture
def server(table):
    with WebHdfs(table.root) as running:
        running.blocks = table.blocks.get
        yield running


@pytest.fixture
def run(orcplan):
    def command(*arguments, status=0, **variables):
        environment = isolated_environment(KRB5CCNAME="MEMORY:", KRB5_CONFIG="/dev/null", **variables)
        return orcplan.json(*arguments, status=status, env=environment)

    return command


def test_placement_is_kept_until_a_refresh(run, table, server, tmp_path):
    snapshot, address = tmp_path / "s.db", f"webhdfs://{server.address}/w"

    def rescan(*options):
        server.requests.clear()
        run("scan", address, "--output", snapshot, "--previous", snapshot, *options)
        return server.count("GETFILEBLOCKLOCATIONS"), server.count("OPEN")

    def is_like_the_live_plan():
        stored = run("plan", "t", "--snapshot", snapshot, "--detail", "--slots=2")
        live = run("plan", f"{address}/t", "--detail", "--slots=2")
        return (stored["splits"], stored["groups"]) == (live["splits"], live["groups"])

    assert rescan() == (12, 12 + len(PARTITIONS))
    assert rescan() == (0, 0)
    added = f"/w/t/{PARTITIONS[0]}/000009_0"
    fill(table.local / PARTITIONS[0], 1, first=9)
    table.blocks[added] = [Block((tmp_path / added[1:]).stat().st_size, tuple(HOSTS[:3]))]
    assert rescan() == (1, 1)
    assert is_like_the_live_plan()

    for path, blocks in table.blocks.items():
        table.blocks[path] = [Block(block.length, tuple(HOSTS[3:])) for block in blocks]
    assert rescan() == (0, 0)
    assert not is_like_the_live_plan()
    assert rescan("--refresh-placement") == (13, 0)
    assert is_like_the_live_plan()


def test_a_table_that_is_denied_does_not_stop_the_rest(run, table, server, tmp_path):
    fill(tmp_path / "w/secret", 1)
    denied = remote_exception("AccessControlException", "Permission denied")
    server.script = lambda request: denied if "secret" in request.path else None
    result = run("scan", f"webhdfs://{server.address}/w", "--output", tmp_path / "s.db", status=3)
    assert [(p["table"], "Permission denied" in p["message"]) for p in result["problems"]] == [
        ("default.secret", True)
    ]
    assert tables(result)["default.t"]["accuracy"] == "exact"


def test_partitions_on_two_file_systems_are_planned_apart(run, table, server, tmp_path):
    fill(tmp_path / "cold/t/ts=old", 2)
    (tmp_path / "tables.csv").write_text(
        f"table,partition,location\nt,,hdfs://ns/w/t\nt,ts=new,hdfs://ns/w/t/{PARTITIONS[0]}\n"
        f"t,ts=old,{tmp_path}/cold/t/ts=old\nlocal,,{tmp_path}/cold/t\n"
    )
    site = {"dfs.namenode.http-address.ns": server.address, "tez.grouping.min-size": 1234}
    folder = site_file(tmp_path / "conf/hdfs-site.xml", {"dfs.nameservices": "ns", **site}).parent
    scan = ["scan", "--tables", tmp_path / "tables.csv"]
    whole = run(*scan, "--output", tmp_path / "s.db", HADOOP_CONF_DIR=folder)
    parts = whole["tables"][1:]
    assert [(part["name"], part["files"]) for part in parts] == [
        (f"default.t@{tmp_path}/cold/t", 2),
        ("default.t@hdfs://ns/w/t", 4),
    ]
    assert all("other_file_systems" in [w["code"] for w in part["warnings"]] for part in parts)
    # A shard that holds no HDFS table must still take the cluster's settings, or it could not be merged.
    shards = [tmp_path / f"{index}.db" for index in range(3)]
    for index, shard in enumerate(shards):
        run(*scan, "--output", shard, f"--shard={index}/3", HADOOP_CONF_DIR=folder)
    assert run("merge", *shards, "--output", tmp_path / "merged.db") == without(whole, "requests")


def test_datanodes_out_of_reach_are_not_hives_failure_and_lose_nothing(orcplan, run, server, tmp_path):
    snapshot = tmp_path / "s.db"
    scan = [
        "scan",
        f"webhdfs://{server.address}/w",
        "--retries=0",
        "--stored-as=orc",
        *ETL,
        "--output",
        snapshot,
    ]
    server.script = lambda request: Reply(500) if request.op == "DATANODE" else None
    (broken,) = run(*scan, status=3)["tables"]
    assert {result["accuracy"] for result in (broken, *broken["partitions"])} == {"estimate"}

    outage, server.script = server.script, lambda request: None
    assert run(*scan, "--previous", snapshot, "--max-growth=10")["gates"] == []
    good, server.script = snapshot.read_bytes(), outage
    assert "s.db is kept" in orcplan(*scan, status=1, env=isolated_environment()).stderr
    assert snapshot.read_bytes() == good
