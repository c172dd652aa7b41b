"""HDFS's own protocols against a scripted cluster. tests/suites/hdfs has the real ones."""

import json
import os
import resource
import struct
import threading
import time

import pytest
from servers import isolated_environment
from servers.hadoop_wire import delimited, framed, packet, token_file
from servers.loopback import failing
from servers.scripted import WebHdfs
from servers.scripted_hdfs import Cluster, Thrown, password_of, rpc_frame
from servers.table import BI, ETL, HOSTS, MIB, PARTITIONS, SCHEMA, Table, shape, site_file
from support.faults import Faults
from support.fsck import Block, cut_blocks
from support.orcfile import Stripe, write_orc

ALWAYS = -1
TIMEOUT = 3600  # seconds, which pass only when a test moves the clock
VICTIM = f"/w/t/{PARTITIONS[1]}/000002_0"
ORC = ("--stored-as", "orc")
RPC = ("--hdfs", "rpc")
KERBEROS = {"hadoop.security.authentication": "kerberos"}
IDENTIFIER = b"hive" * 50
ENGINES = pytest.mark.parametrize("io", ["auto", "pread"])


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return Table(tmp_path_factory.mktemp("native"))


@pytest.fixture(scope="module")
def expected(orcplan, table):
    return shape(orcplan.json("plan", table.local, "--detail", *ETL, *table.placement))


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    return Faults(tmp_path_factory.mktemp("faults"))


@pytest.fixture
def cluster(table):
    with Cluster(table.root, table.blocks, HOSTS) as running:
        yield running


@pytest.fixture
def web(table):
    with WebHdfs(table.root) as running:
        running.blocks = table.blocks.get
        yield running


@pytest.fixture
def run(orcplan, cluster, web, tmp_path):
    def run(*arguments, site=(), status=0, preexec_fn=None, **variables):
        addresses = {f"dfs.namenode.http-address.ns.nn{n}": web.address for n in range(3)}
        conf = site_file(tmp_path / "conf/hdfs-site.xml", cluster.start() | addresses | dict(site))
        # The ticket cache is named so that the user's own is never read.
        variables |= {"KRB5CCNAME": "MEMORY:", "KRB5_CONFIG": os.devnull, "HADOOP_CONF_DIR": conf.parent}
        options = ("--timeout", TIMEOUT, "--format=json")
        return orcplan(
            *arguments, *options, status=status, env=isolated_environment(**variables), preexec_fn=preexec_fn
        )

    return run


def test_site_files_are_looked_for_unless_others_are_given(orcplan, cluster, expected, tmp_path):
    site_file(tmp_path / "etc/hadoop/hdfs-site.xml", cluster.start())
    environment = isolated_environment(HADOOP_HOME=tmp_path)
    del environment["HADOOP_CONF_DIR"]
    assert shape(orcplan.json("plan", "hdfs:///w/t", "--detail", *ETL, env=environment)) == expected
    elsewhere = site_file(tmp_path / "other/core-site.xml", cluster.start()).parent
    site_file(tmp_path / "conf/hive-site.xml", {"hive.execution.engine": "mr"})
    named = {**environment, "HADOOP_CONF_DIR": str(elsewhere), "HIVE_HOME": str(tmp_path)}
    del named["HIVE_CONF_DIR"]
    assert orcplan.json("plan", "hdfs:///w/t", env=named)["engine"] == "tez"
    other = site_file(tmp_path / "other-site.xml", {"tez.grouping.split-waves": 1})
    assert "fs.defaultFS" in orcplan("plan", "hdfs:///w/t", "--conf", other, env=environment, status=2).stderr


@pytest.fixture
def plan(run):
    """Returns the plan, with what went to stderr as its "said"; or with a status of 1 or 2, only that."""

    def plan(*arguments, at="hdfs:///w/t", status=0, **options):
        result = run("plan", at, "--detail", *ETL, *arguments, status=status, **options)
        return result.stderr if status in (1, 2) else {**json.loads(result.stdout), "said": result.stderr}

    return plan


def reading(path=None):
    return lambda request: request.method == "read" and path in (None, request.path)


def problems(plan):
    return [(note["path"].removeprefix("hdfs://ns"), note["code"]) for note in plan["problems"]]


def token_variable(tmp_path, form="writable", service="ha-hdfs:ns", password=None):
    kind = b"HDFS_DELEGATION_TOKEN"
    ours = (IDENTIFIER, password or password_of(IDENTIFIER), kind, service.encode())
    others = [(b"a", b"b", b"YARN_AM_RM_TOKEN", service.encode()), (b"a", b"b", kind, b"ha-hdfs:other")]
    (tmp_path / "tokens").write_bytes(token_file([others[0], ours, *others], form))
    return {"HADOOP_TOKEN_FILE_LOCATION": tmp_path / "tokens"}


@ENGINES
def test_equals_the_plan_from_a_report_and_asks_about_no_file(plan, cluster, web, expected, io):
    result = plan("--io", io, "--timings", HADOOP_USER_NAME="etl user")
    assert (shape(result), result["accuracy"], result["said"]) == (expected, "exact", "")
    counts = {"login": 1, "list": 5, "locate": 0, "read": 0, "datanode": 15, "repeated": 0}
    assert result["requests"] == {"total": len(cluster.requests), **counts}
    assert (cluster.users, web.requests, cluster.namenodes[0].connections) == ({"etl user"}, [], 1)
    assert result["timings"]["io"] == "hdfs"
    assert result["timings"]["ring_reads"] in ((0, 15) if io == "auto" else (0,))


def test_sockets_go_through_a_ring_unless_rings_are_forbidden(orcplan, plan, table, expected, faults):
    forbidden = faults.environment("no-rings", base={})
    result = plan("--timings", **forbidden)
    assert (shape(result), result["timings"]["ring_reads"], faults.injected) == (expected, 0, True)
    assert "io_uring is not available" in plan("--io=uring", status=1, **forbidden)
    if "io_uring is not available" in orcplan("plan", table.local).stderr:
        pytest.skip("this machine forbids io_uring")
    assert plan("--timings")["timings"]["ring_reads"] == 15


def test_bi_reads_nothing(plan):
    assert plan(*BI, *ORC)["requests"]["total"] == 6


def test_pages(plan, cluster, expected):
    cluster.page_size = 2
    assert shape(plan()) == expected
    assert cluster.count("getListing") == 2 + 3 + 2 + 2


def test_calls_are_in_flight_together_and_answered_in_any_order(plan, cluster, expected):
    cluster.script = failing(2, "hold", lambda request: "ts=" in request.path)
    assert shape(plan()) == expected


def test_rate_is_bounded(plan, cluster):
    cluster.page_size = 1
    plan("--max-rate", 50, *BI, *ORC)
    assert cluster.requests[-1].arrived - cluster.requests[0].arrived > (len(cluster.requests) - 4) / 50


def test_a_file_that_is_named_gets_its_blocks(plan, expected):
    splits, _ = shape(plan(at=f"hdfs://ns{VICTIM}"))
    assert [s["hosts"] for s in splits] == [s["hosts"] for s in expected[0] if VICTIM.endswith(s["path"])]


def small_files(cluster, root, paths, block_size=MIB):
    cluster.root = root
    for number, path in enumerate(paths):
        length = write_orc(root / path[1:], SCHEMA, [Stripe(100, rows=1)])
        hosts = [HOSTS[(number + n) % len(HOSTS)] for n in range(3)]
        cluster.blocks[path] = cut_blocks(length, block_size, lambda hosts=hosts: hosts)


def test_reads_are_spread_over_a_few_connections(plan, cluster, tmp_path):
    small_files(cluster, tmp_path, [f"/w/t/{n}_0" for n in range(300)])
    assert plan(*ORC, "--threads=2")["stripes"] == 300
    assert all(1 <= node.connections <= 5 for node in cluster.datanodes.values())
    few = plan(
        *ORC, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16)), OMP_NUM_THREADS=2
    )
    assert (few["stripes"], few["said"]) == (300, "")


def test_small_tables_are_scanned_side_by_side(run, cluster, tmp_path):
    small_files(cluster, tmp_path, [f"/w/t{n}/000000_0" for n in range(24)])
    together = threading.Barrier(8, timeout=600)

    def script(request):
        if request.method == "getListing" and request.path.startswith("/w/t"):
            together.wait()

    cluster.script = script
    result = run("scan", "hdfs:///w", "--output", tmp_path / "s.db", OMP_NUM_THREADS=1)
    assert [table["files"] for table in json.loads(result.stdout)["tables"]] == [1] * 24


@pytest.mark.parametrize(("checksum_type", "cell"), [(1, 0), (2, 0), (2, 64)])
def test_tails_span_blocks_and_erasure_coded_cells(run, cluster, tmp_path, checksum_type, cell):
    cluster.root, cluster.checksum_type, cluster.cell = tmp_path, checksum_type, cell * 16
    length = write_orc(tmp_path / "w/t/0_0", SCHEMA, [Stripe(300, rows=1)] * 600, compression="NONE")
    cluster.blocks["/w/t/0_0"] = cut_blocks(length, 9 * 1024, lambda: HOSTS[:3])
    local, remote = (
        json.loads(run("inspect", at).stdout)["files"] for at in (tmp_path / "w/t", "hdfs:///w/t")
    )
    assert remote[0]["stripes"] == local[0]["stripes"] and len(local[0]["stripes"]) == 600


def test_a_stream_is_read_as_far_as_it_has_flushed(plan, cluster, tmp_path):
    """The NameNode knows the length of neither the file nor its side file."""
    bucket = "/w/t/delta_1_10/bucket_00000"
    ids = "operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint"
    row = f"struct<{ids},row:{SCHEMA}>"
    flushed = write_orc(tmp_path / bucket[1:], row, [Stripe(1000, rows=1)] * 3)
    (tmp_path / f"{bucket[1:]}_flush_length").write_bytes(struct.pack(">3q", 0, 3, flushed))
    cluster.root, cluster.open_files = tmp_path, {bucket: 3, f"{bucket}_flush_length": 8}
    cluster.blocks = {bucket: [Block(flushed, HOSTS[:2])], f"{bucket}_flush_length": [Block(24, HOSTS[:2])]}
    assert plan(*ORC)["stripes"] == 3


@ENGINES
@pytest.mark.parametrize("fault", ["corrupt", "cut", "hang up", Thrown("ReplicaNotFoundException")], ids=str)
def test_another_replica_is_read(plan, cluster, expected, fault, io):
    healthy = cluster.datanodes[cluster.blocks[VICTIM][-1].hosts[1]]
    cluster.script = failing(
        ALWAYS, fault, lambda request: reading(VICTIM)(request) and request.server != healthy
    )
    result = plan(*RPC, "--io", io)
    assert (shape(result), result["requests"]["locate"]) == (expected, 0)


@ENGINES
def test_dead_datanodes_and_closed_connections_cost_no_file(plan, cluster, expected, io):
    cluster.datanodes[HOSTS[0]].is_dead = cluster.datanodes[HOSTS[3]].is_dead = True
    cluster.script = failing(ALWAYS, "close after", reading())
    result = plan("--retries=0", "--io", io)
    assert (shape(result), result["said"]) == (expected, "")


@ENGINES
@pytest.mark.parametrize("method", ["read", "getListing"])
def test_silence_ends_at_the_timeout(plan, cluster, expected, faults, tmp_path, method, io):
    clock = tmp_path / "clock"
    clock.touch()
    silent = failing(1, "silence", lambda request: request.method == method)

    def outwait(heard):
        while len(cluster.requests) == heard:
            os.truncate(clock, clock.stat().st_size + TIMEOUT + 1)
            time.sleep(0.2)

    def script(request):
        if fault := silent(request):
            threading.Thread(target=outwait, args=[len(cluster.requests)], daemon=True).start()
        return fault

    cluster.script = script
    result = plan(*RPC, "--io", io, "--max-requests=1", **faults.environment("clock", clock, base={}))
    assert shape(result) == expected and result["requests"]["repeated"] > 0


LAYOUT = {1: {1: 2, 2: 1 << 20}, 2: 0}


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("corrupt", "every replica of one of its blocks fails the checksum"),
        (Thrown("no such replica"), "no such replica"),
        (b"\xff\xff\xff\x7f", "longer than the limit"),
        (delimited({1: 0, 4: {**LAYOUT, 1: {1: 2, 2: 0}}}), "does not fit the read"),
        (delimited({1: 0, 4: LAYOUT}) + b"\x7f\xff\xff\xff\0\0", "longer than the limit"),
        (delimited({1: 0, 4: LAYOUT}) + packet(0, b"", b""), "does not fit the read"),
    ],
    ids=range(6),
)
def test_a_file_with_no_good_replica_is_a_problem(plan, cluster, tmp_path, fault, words):
    small_files(cluster, tmp_path, ["/w/t/0_0", "/w/t/1_0"])
    cluster.script = failing(ALWAYS, fault, reading("/w/t/1_0"))
    result = plan(*RPC, *ORC, "--retries=1", status=3)
    assert problems(result) == [("/w/t/1_0", "unreadable")] and words in result["problems"][0]["message"]
    assert result["accuracy"] != "exact" and result["stripes"] == 1


@pytest.mark.parametrize("since", ["moved", "replaced", "deleted"])
def test_stale_locations_are_renewed(plan, cluster, tmp_path, since):
    path = "/w/t/0_0"
    small_files(cluster, tmp_path, [path])
    stale = [cluster.datanodes[host] for host in HOSTS[:3]]

    def script(request):
        if request.method == "getBlockLocations":
            cluster.blocks[path] = [Block(cluster.blocks[path][0].length, HOSTS[3:])]
            if since == "replaced":
                cluster.block_ids[0] = None
            if since == "deleted":
                (tmp_path / path[1:]).unlink()
        return Thrown("ReplicaNotFoundException") if request.server in stale else None

    cluster.script = script
    result = plan(*ORC, status=0 if since == "moved" else 3)
    assert (
        problems(result) == {"moved": [], "replaced": [(path, "changed")], "deleted": [(path, "gone")]}[since]
    )
    assert (result["stripes"], result["requests"]["locate"]) == (since == "moved", 1)


def test_access_tokens_are_fetched_once_a_datanode_wants_them(plan, cluster, expected):
    cluster.checks_tokens = True
    result = plan(*RPC, *ORC)
    assert (shape(result), result["requests"]["locate"]) == (expected, 12)


@pytest.mark.parametrize("failure", ["hang up", Thrown("StandbyException")], ids=str)
def test_fails_over_past_a_dead_namenode_and_in_mid_scan(plan, cluster, expected, failure):
    dead, first, second = cluster.namenodes
    dead.is_dead, cluster.page_size = True, 2
    cluster.script = (
        lambda request: failure if request.server == first and cluster.count("getListing") > 3 else None
    )
    result = plan()
    assert (shape(result), result["said"]) == (expected, "")
    assert {request.server for request in cluster.requests if request.method == "getListing"} == {
        first,
        second,
    }


def test_observers_are_asked_only_as_the_site_files_say(plan, cluster, expected):
    active, standby, observer = cluster.namenodes
    standby.role, observer.role = "standby", "observer"

    def listers():
        found = {
            (request.server, request.state_id)
            for request in cluster.requests
            if request.method == "getListing"
        }
        cluster.requests.clear()
        return found

    assert (shape(plan()), listers()) == (expected, {(active, None)})
    site = {"dfs.client.failover.proxy.provider.ns": "org.apache.hadoop.ObserverReadProxyProvider"}
    assert (shape(plan(site=site)), listers()) == (expected, {(observer, 77)})
    behind = Thrown("ObserverRetryOnActiveException")
    cluster.script = failing(
        ALWAYS, behind, lambda request: request.server == observer and "ts=" in request.path
    )
    assert shape(plan(site=site)) == expected


def test_with_no_active_namenode_the_run_fails_and_webhdfs_is_not_tried(plan, cluster, web):
    for node in cluster.namenodes:
        node.role = "standby"
    assert "standby NameNode, and no other is active" in plan("--retries=1", status=1)
    assert not web.requests


@pytest.mark.parametrize(
    ("reply", "code", "tries"),
    [
        (Thrown("ranger.RangerAccessControlException", "Permission denied\n\tat a stack"), "denied", 1),
        (Thrown("IOException", "trouble"), "unreadable", 2),
        ({}, "gone", 1),
        ({1: {2: 5}}, "unreadable", 1),
        ({1: {1: {1: 1, 2: "a", 3: 0, 7: 0}, 2: 5}}, "unreadable", 2),
        ({1: {1: {1: 1, 2: "../a", 3: 0, 7: 0}, 2: 0}}, "unreadable", 1),
        ({1: {1: {1: 2, 2: "a", 3: -1, 7: 0}, 2: 0}}, "unreadable", 1),
        ({1: {1: {1: 2, 2: "", 3: 1, 7: 0}, 2: 0}}, "changed", 1),
        ({1: {}}, "unreadable", 2),
    ],
    ids=range(9),
)
def test_a_directory_that_cannot_be_listed_is_a_problem(plan, cluster, reply, code, tries):
    directory = f"/w/t/{PARTITIONS[1]}"
    cluster.script = failing(ALWAYS, reply, lambda request: request.path == directory)
    result = plan("--retries=1", status=3)
    assert (problems(result), result["files"]) == ([(directory, code)], 8)
    assert sum(request.path == directory for request in cluster.requests) == tries
    assert "stack" not in result["problems"][0]["message"]


@pytest.mark.parametrize(
    ("sent", "words"),
    [
        (b"HTTP/1.1 400 Bad Request\r\n", "this is a web port"),
        (b"\x7f\xff\xff\xff", "longer than the limit of 128 MiB"),
        (framed(b"\x7f"), "cut short"),
        (rpc_frame(12345, {}), "a call that was not made"),
    ],
    ids=range(4),
)
def test_what_is_not_rpc_is_named(plan, cluster, sent, words):
    cluster.script = lambda request: sent
    assert words in plan(*RPC, "--retries=0", status=1)


def test_auto_turns_to_webhdfs_where_rpc_cannot_be_reached(plan, cluster, expected):
    for node in cluster.namenodes:
        node.is_dead = True
    result = plan()
    assert shape(result) == expected
    assert result["said"].count("\n") == 1 and "Connection refused; using WebHDFS" in result["said"]
    assert "cannot reach 127.0.0.1:" in plan(*RPC, "--retries=0", status=1)
    assert plan("--hdfs=web")["said"] == ""
    protected = KERBEROS | {"hadoop.rpc.protection": "privacy"}
    assert "less protected than the cluster asks" in plan("--retries=0", site=protected, status=1)


def test_auto_reads_through_webhdfs_where_datanodes_cannot_be_reached(plan, cluster, web, expected):
    for node in cluster.datanodes.values():
        node.is_dead = True
    result = plan()
    assert (shape(result), result["requests"]["read"]) == (expected, 15)
    assert result["said"].count("\n") == 1 and "through WebHDFS" in result["said"]
    assert {request.op for request in web.requests} == {"OPEN", "DATANODE"}
    assert "cannot reach DataNode" in plan(*RPC, "--retries=0", status=1)


@pytest.mark.parametrize("words", ["encryption zone", "erasure code"])
def test_auto_leaves_to_webhdfs_only_the_files_that_need_it(plan, cluster, web, words):
    if words == "encryption zone":
        cluster.encrypted = {VICTIM}
    else:
        cluster.cell = 1024
        *others, last = cluster.blocks[VICTIM]
        cluster.blocks[VICTIM] = [*others, Block(last.length, (None, *last.hosts[1:]))]
    result = plan(*ORC)
    assert result["accuracy"] == "exact" and result["said"].count(words) == 1
    assert [request.path for request in web.requests if request.op == "OPEN"] == [f"/webhdfs/v1{VICTIM}"]
    result = plan(*RPC, *ORC, status=3)
    assert problems(result) == [(VICTIM, "unreadable")] and words in result["problems"][0]["message"]


@pytest.mark.parametrize(
    ("form", "level", "qop"), [("writable", "authentication", "auth"), ("protobuf", "integrity", "auth-int")]
)
def test_logs_in_with_a_delegation_token(plan, cluster, expected, tmp_path, form, level, qop):
    cluster.rpc_qop = cluster.transfer_qop = qop
    cluster.checks_tokens = True
    site = KERBEROS | {"hadoop.rpc.protection": level, "dfs.data.transfer.protection": level}
    assert shape(plan(*RPC, site=site, **token_variable(tmp_path, form))) == expected
    # Without site files, the servers' own demands are followed.
    by_address = token_variable(tmp_path, form, service=cluster.namenodes[0].address)
    assert shape(plan(*RPC, **by_address)) == expected


@pytest.mark.parametrize(
    ("site", "words"),
    [
        ({"hadoop.rpc.protection": "privacy"}, "weaker protection"),
        ({"dfs.data.transfer.protection": "integrity"}, "weaker protection"),
        ({"dfs.encrypt.data.transfer": "true"}, "the NameNode has no key"),
    ],
)
def test_never_settles_for_less_than_the_site_files_ask(plan, cluster, web, tmp_path, site, words):
    cluster.rpc_qop = cluster.transfer_qop = "auth"
    cluster.checks_tokens = True
    assert words in plan("--retries=0", site=KERBEROS | site, status=1, **token_variable(tmp_path))
    assert not web.requests and not cluster.count("read")


def test_a_server_without_kerberos_is_refused_unless_that_is_allowed(plan, expected, web):
    assert "the server has no Kerberos" in plan(site=KERBEROS, status=1)
    assert shape(plan(site=KERBEROS | {"ipc.client.fallback-to-simple-auth-allowed": "true"})) == expected
    assert not web.requests


def test_failed_logins_say_why(plan, cluster, tmp_path):
    cluster.rpc_qop = "auth"
    wrong = plan(*RPC, site=KERBEROS, status=1, **token_variable(tmp_path, password=b"hunter2"))
    assert "the password is wrong" in wrong and "hunter2" not in wrong
    impostor = KERBEROS | {"dfs.namenode.kerberos.principal": "nn/_HOST@EXAMPLE.COM"}
    assert "it calls itself hdfs/127.0.0.1" in plan(*RPC, site=impostor, status=1)
    assert '"secret" is not authentication' in plan(site={"hadoop.rpc.protection": "secret"}, status=2)
    cluster.proves_itself = False
    variable = token_variable(tmp_path)
    assert "without proving who it is" in plan(*RPC, site=KERBEROS, status=1, **variable)
    os.truncate(tmp_path / "tokens", 100)
    assert "HADOOP_TOKEN_FILE_LOCATION" in plan(*RPC, site=KERBEROS, status=1, **variable)
