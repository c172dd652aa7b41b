"""WebHDFS and listings on real HDFS, judged by real Hive over hdfs://. Run by tests/suites/hdfs."""

import json
import re
import shutil
import subprocess
import time

import pytest
from conformance.case import Case, Partition
from conformance.jvm import Judge
from servers import hdfs, isolated_environment
from servers.table import BI, ETL, PARTITIONS, SCHEMA, Table
from support.notes import codes
from support.orcfile import Stripe, write_orc

UNIT = hdfs.BLOCK_SIZE // 128
SMALL = {
    "tez.grouping.min-size": 200_000,
    "tez.grouping.max-size": 6_000_000,
    "mapreduce.input.fileinputformat.split.maxsize": 2_500_000,
}
STRATEGY = "hive.exec.orc.split.strategy"


def outcome(plan):
    """A NameNode shuffles a block's replicas for each caller."""
    splits = [
        (
            split["path"].rpartition("/w/")[2],
            split["offset"],
            split["length"],
            split["weight"],
            sorted(split["hosts"]),
        )
        for split in plan["splits"]
    ]
    assert splits
    return splits, [(group["splits"], sorted(group["hosts"]), group["rack"]) for group in plan["groups"]]


def combined(splits, groups):
    """A combined split keeps the ranges of its pieces, but not their hosts."""
    return sorted(([splits[index][:3] for index in members], hosts) for members, hosts, _ in groups)


def options_of(settings):
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


def load(cluster, root):
    """/w/t is ORC, /w/text is text, and /w/coded is erasure-coded ORC."""
    table = Table(root, files_each=7, unit=UNIT)
    for name in ("a+b c", "100%", "x;y=z&é#?"):
        write_orc(table.local / PARTITIONS[0] / name, SCHEMA, [Stripe(5000 + len(name))])
    (table.local / PARTITIONS[1] / "empty").touch()
    (root / "w/text").mkdir()
    for number in range(12):
        (root / f"w/text/{number}").write_text("one line\n" * (29_127 * (number + 1) - 999))
    cluster("put", root / "w", "/w")
    for number in range(3):
        write_orc(root / f"coded/{number}", SCHEMA, [Stripe(700_000, rows=20_000)] * (3 + 4 * number))
    cluster("dfs", "-mkdir", "/w/coded")
    cluster("ec", "-enablePolicy", "-policy", "RS-3-2-1024k")
    cluster("ec", "-setPolicy", "-path", "/w/coded", "-policy", "RS-3-2-1024k")
    cluster("put", root / "coded", "/w/coded")
    shutil.move(root / "coded", root / "w/coded")


class Planner:
    def __init__(self, orcplan, cluster, **variables):
        self.orcplan = orcplan
        self.environment = isolated_environment(
            HADOOP_CONF_DIR=cluster.conf, HADOOP_USER_NAME="hive", **variables
        )

    def command(self, location, *arguments):
        return ("plan", location, "--detail", "--slots", 4, *options_of(SMALL), *arguments)

    def __call__(self, *arguments, status=0, **variables):
        environment = {**self.environment, **variables}
        if status == 1:
            return self.orcplan(*self.command(*arguments), status=1, env=environment).stderr
        return self.orcplan.json(*self.command(*arguments), status=status, env=environment)


@pytest.fixture(scope="module")
def judge():
    with Judge("4.1") as running:
        yield running


class TestSimpleCluster:
    @pytest.fixture(scope="class")
    def cluster(self, tmp_path_factory):
        with hdfs.cluster(tmp_path_factory.mktemp("simple")) as (running, _):
            load(running, running.directory / "local")
            yield running

    @pytest.fixture
    def plan(self, orcplan, cluster):
        return Planner(orcplan, cluster)

    @pytest.fixture
    def hive(self, judge, cluster):
        def ask(name, settings, slots=4, engine="tez"):
            partitions = [Partition(partition) for partition in PARTITIONS] if name == "t" else None
            case = Case(
                cluster.directory / "local/w" / name,
                SCHEMA,
                partitions,
                "textfile" if name == "text" else "orc",
                settings={**cluster.client_settings, **SMALL, **settings},
                slots=slots,
                engine=engine,
                placement={"topology": cluster.topology},
            )
            request = json.dumps(case.request(), default=str, ensure_ascii=False)
            answer = judge.ask(
                json.loads(request.replace(f"placed://{cluster.directory}/local", "hdfs://ns1"))
            )
            assert "error" not in answer, answer["trace"]
            return outcome(answer)

        return ask

    @pytest.mark.parametrize("slots", [1, 4, 12, 100])
    @pytest.mark.parametrize(
        ("name", "strategy"), [("t", "BI"), ("t", "ETL"), ("coded", "BI"), ("coded", "ETL")]
    )
    def test_equals_hive_on_tez(self, plan, hive, name, strategy, slots):
        result = plan(f"hdfs:///w/{name}", "--set", f"{STRATEGY}={strategy}", "--slots", slots)
        assert outcome(result) == hive(name, {STRATEGY: strategy}, slots)
        assert (result["accuracy"], result["requests"]["repeated"]) == ("exact", 0)

    def test_equals_hive_on_text(self, plan, hive):
        result = plan("hdfs:///w/text")
        assert (outcome(result), result["accuracy"]) == (hive("text", {}), "exact")

    def test_text_splits_across_blocks_are_an_estimate(self, plan, hive):
        """Hadoop picks their hosts by chance, so only the ranges can be compared."""
        result = plan("hdfs:///w/text", "--slots", 100)
        ranges, hives = (
            [split[:3] for split in splits] for splits, _ in (outcome(result), hive("text", {}, 100))
        )
        assert (ranges, result["accuracy"]) == (hives, "estimate")

    def test_some_group_spans_a_rack(self, plan):
        assert {group["rack"] for group in plan("hdfs:///w/t", *BI)["groups"]} & set(hdfs.RACKS.values())

    @pytest.mark.parametrize("name", ["t", "text"])
    def test_equals_hive_under_combine(self, plan, hive, name):
        result = outcome(plan(f"hdfs:///w/{name}", "--engine", "mr"))
        assert combined(*result) == combined(*hive(name, {}, engine="mr"))

    @pytest.mark.parametrize("option", ["-locations", "-racks", "-replicaDetails"])
    def test_fsck(self, plan, hive, cluster, option):
        report = cluster("fsck", "/w", "-files", "-blocks", option, output="fsck")
        hosts = ("--hosts", cluster("dfsadmin", "-report", output="report"))
        for name, stored_as in (("t", "orc"), ("coded", "orc"), ("text", "text")):
            listed = plan(f"hdfs:///w/{name}", *BI, "--listing", report, *hosts, "--stored-as", stored_as)
            assert (outcome(listed), listed["accuracy"]) == (hive(name, {STRATEGY: "BI"}), "exact")
        for name in ("t", "coded"):
            mounted = (cluster.directory / "local/w" / name, "--mount", f"/w={cluster.directory}/local/w")
            local = plan(
                *mounted, *ETL, "--blocks", report, *hosts, "--set", f"dfs.blocksize={hdfs.BLOCK_SIZE}"
            )
            assert outcome(local) == hive(name, {STRATEGY: "ETL"})

    def test_ls_and_oiv(self, plan, cluster):
        image = cluster("save-image").read_text()
        listings = [
            cluster("dfs", "-ls", "-R", *option, path, output=f"ls{n}")
            for n, (option, path) in enumerate([((), "/"), (("-e",), "hdfs://ns1/w")])
        ]
        for n, option in enumerate([(), ("-delimiter", ";", "-sp", "-ec")]):
            listings.append(cluster.directory / f"oiv{n}")
            cluster("oiv", "-p", "Delimited", "-i", image, "-o", listings[-1], *option)
        simulated = (*BI, "--cluster", "hosts=6,racks=2", "--stored-as", "orc")
        expected = plan("hdfs:///w/t", *simulated)
        for listing in listings:
            result = plan("hdfs:///w/t", *simulated, "--listing", listing)
            assert (outcome(result), result["files"], result["accuracy"]) == (
                outcome(expected),
                25,
                "estimate",
            )

    def test_httpfs(self, plan, hive, cluster):
        result = plan(f"webhdfs://{cluster.start_httpfs()}/w/t", *ETL, "--topology", cluster.topology)
        assert (outcome(result), result["requests"]["datanode"]) == (hive("t", {STRATEGY: "ETL"}), 0)

    def test_a_denied_file_and_a_denied_directory(self, plan, cluster):
        cluster("put", cluster.directory / "local/w/t", "/private")
        for path in (f"/private/{PARTITIONS[0]}/000003_0", f"/private/{PARTITIONS[2]}"):
            cluster("dfs", "-chmod", "700", path)
        assert codes(plan("hdfs:///private", *ETL, status=3)["problems"]) == ["denied", "denied"]
        assert plan("hdfs:///private", *ETL, HADOOP_USER_NAME="hdfs")["files"] == 25
        assert "no such file" in plan("hdfs:///absent", status=1)
        assert "standby" in plan(f"webhdfs://{cluster.web[1]}/w/t", "--retries", 1, status=1)

    def test_a_failover_in_mid_scan(self, orcplan, plan, hive, cluster):
        expected = hive("t", {STRATEGY: "ETL"})
        command = [
            orcplan.path,
            *map(str, plan.command("hdfs:///w/t", *ETL, "--max-rate", 10, "--format", "json")),
        ]
        with subprocess.Popen(command, env=plan.environment, stdout=subprocess.PIPE) as process:
            time.sleep(2)
            cluster("activate", 1)
            result = json.load(process.stdout)
        assert (process.returncode, outcome(result)) == (0, expected)
        assert (
            result["requests"]["repeated"] > 0
            and result["requests"]["locate"] + result["requests"]["read"] > 24 + 27
        )

    def test_a_dead_datanode(self, plan, cluster):
        expected = outcome(plan("hdfs:///w/t", *ETL))
        cluster("stop-datanode", 0)
        results = [plan("hdfs:///w/t", *ETL) for _ in range(5)]
        assert all(outcome(result) == expected for result in results)
        assert any(result["requests"]["datanode"] > 27 for result in results)


class TestKerberosAndTls:
    @pytest.fixture(scope="class")
    def secured(self, tmp_path_factory):
        with hdfs.cluster(tmp_path_factory.mktemp("secure"), secure=True) as (cluster, kdc):
            load(cluster, cluster.directory / "local")
            yield cluster, kdc

    @pytest.fixture
    def plan(self, orcplan, secured):
        return Planner(orcplan, secured[0], **secured[1].variables)

    def test_equals_hive(self, plan, secured, judge):
        """Hive has no ticket, so it is given the same files and the cluster's own report of their blocks."""
        cluster = secured[0]
        result = plan("hdfs:///w/t", *ETL, "--ca-file", cluster.certificate)
        report = cluster("dfsadmin", "-report").read_text()
        names = dict(re.findall(r"Name: (\S+).*\nHostname: (\S+)", report))
        addresses = {node: f"127.0.2.{n}" for n, node in enumerate(names)}
        blocks = cluster("fsck", "/w/t", "-files", "-blocks", "-racks", output="fsck")
        text = re.sub(
            r"127\.0\.0\.1:\d+", lambda node: f"{addresses.get(node[0])}:1", blocks.read_text("utf-8")
        )
        blocks.write_text(text.replace("\n/w/", f"\n{cluster.directory}/local/w/"), "utf-8")
        hosts = cluster.directory / "names"
        hosts.write_text("".join(f"{addresses[node]} {name}\n" for node, name in names.items()))
        case = Case(
            cluster.directory / "local/w/t",
            SCHEMA,
            [Partition(name) for name in PARTITIONS],
            slots=4,
            settings={**SMALL, STRATEGY: "ETL", "dfs.blocksize": hdfs.BLOCK_SIZE},
            placement={"blocks": blocks, "hosts": hosts},
        )
        assert outcome(result) == outcome(judge.ask(case.request()))
        assert (result["requests"]["login"], result["tails_read"]) == (1, 24)

    def test_one_token_is_made_and_cancelled(self, plan, secured):
        cluster = secured[0]
        made_before, _ = map(int, cluster("tokens").read_text().split())
        plan("hdfs:///w/t", *ETL, "--ca-file", cluster.certificate)
        assert cluster("tokens").read_text().split() == [str(made_before + 1), "0"]

    def test_refusals(self, plan, secured):
        assert "--ca-file" in plan("hdfs:///w/t", status=1)
        assert "kinit" in plan(
            "hdfs:///w/t", "--ca-file", secured[0].certificate, KRB5CCNAME="MEMORY:", status=1
        )

    def test_logs_in_past_a_standby(self, plan, secured):
        trust = ("--ca-file", secured[0].certificate)
        expected = outcome(plan("hdfs:///w/t", *ETL, *trust))
        secured[0]("activate", 1)
        assert outcome(plan("hdfs:///w/t", *ETL, *trust)) == expected
