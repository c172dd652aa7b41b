"""The guides' commands on a real HDFS with a real metastore, over tables that Hive wrote."""

import re

import live
import pytest
from conformance.jvm import QUICK_START
from conformance.queries import numbers
from servers import hdfs, isolated_environment
from servers.table import site_file
from support.manual import GUIDES, follow

ROWS = f"select n, current_timestamp, n % 1000, concat('label', n % 7) {{}} from {numbers(2000)}"
DAY = ", concat('2024-01-0', 4 + n % 2)"
COUNT = r"\b[1-9][\d,]* mappers?"
COLUMNS = "(id bigint, event_time timestamp, score int, label_3 string)"


@pytest.fixture(scope="module")
def edge_node(tmp_path_factory):
    home = tmp_path_factory.mktemp("edge")
    with hdfs.Testbed(tmp_path_factory.mktemp("hdfs")) as testbed:
        cluster = testbed.cluster("plain")
        cluster("dfs", "-chmod", "777", "/")
        options = (*QUICK_START, f"-Xbootclasspath/a:{cluster.conf}", "-DHADOOP_USER_NAME=hive")
        with live.hive("4.1", home, (*options, *cluster.hadoop.client_options)) as hive:
            hive.run(f"create database web location '{cluster.url}/web.db'")
            hive.run(f"create external table web.users {COLUMNS} stored as orc")
            hive.run(f"create external table web.events {COLUMNS} partitioned by (dt string) stored as orc")
            hive.run(f"insert into web.users {ROWS.format('')}")
            for _ in range(3):
                hive.run(f"insert into web.events {ROWS.format(DAY)}")
            site = {"hive.metastore.uris": hive.serve(), "hive.execution.engine": "tez"}
            site_file(home / "conf/hive-site.xml", {**site, "hive.tez.container.size": 512})
            yield hive, {**cluster.variables, "HIVE_CONF_DIR": home / "conf"}


@pytest.mark.parametrize("page", GUIDES)
def test_a_guides_commands_succeed(orcplan, edge_node, tmp_path, page):
    for command, shown, printed in follow(page, orcplan.path.parent, tmp_path, **edge_node[1]):
        print(f"$ {command}\n{printed}")
        assert bool(re.search(COUNT, printed)) == bool(re.search(COUNT, shown))
        assert "status" not in shown or printed == ""  # these tables are too small to exceed a gate


def test_one_real_run_checks_out(orcplan, edge_node, tmp_path):
    hive, variables = edge_node
    log = hive.run("select max(id) from web.events where dt = '2024-01-05'")["log"]
    (tmp_path / "app.log").write_text("\n".join(log))
    scan = ("web.events", "--where=dt = '2024-01-05'", "--columns=id", "--hive=4.1.0")
    plan = orcplan.json(
        "plan", *scan, "--from-log", tmp_path / "app.log", env=isolated_environment(**variables)
    )
    assert (plan["files"], plan["from_log"]["matches"]) == (3, True)
