"""The Spark job gives what one machine gives."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pyspark
from servers import hdfs
from servers.hdfs_tables import loaded
from servers.table import site_file
from support.orcfile import Stripe, write_orc
from support.warehouse import contents, query, without

JOB = Path(__file__).resolve().parents[2] / "tools/spark/scan.py"
# Stands in the tarball for the command. It notes each call, and is killed on first meeting shard 2.
WRAPPER = """#!/bin/sh
echo "$PWD $*" >>'{log}'
case "$*" in *--shard=2/*) mkdir '{log}.killed' 2>/dev/null && kill -9 $$ ;; esac
sleep 1
exec "$(dirname "$0")/real" "$@"
"""


def submit(directory, *arguments, environment=os.environ, on_executors=None):
    """Returns the exit status and the JSON."""
    home = Path(pyspark.__file__).parent
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.executor.memory": "512m",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
        "spark.cores.max": "2",
        **{f"spark.executorEnv.{name}": value for name, value in (on_executors or {}).items()},
    }
    command = [home / "bin/spark-submit", "--master", "local-cluster[2,1,512]"]
    command += [f"--conf={key}={value}" for key, value in settings.items()]
    environment = {
        **environment,
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_SCALA_VERSION": "2.12",
        "PYSPARK_PYTHON": sys.executable,
    }
    result = subprocess.run(
        [*command, JOB, *map(str, arguments), "--format=json"],
        cwd=directory,
        env=environment,
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
    shutil.rmtree(home / "work", ignore_errors=True)
    # spark-submit sends a Python job's stderr to stdout too.
    assert "format_version" in result.stdout, result.stdout[-3000:] + result.stderr[-3000:]
    return result.returncode, json.JSONDecoder().raw_decode(result.stdout, result.stdout.index("{"))[0]


def test_equals_one_machine_despite_a_failed_task_and_rescans(orcplan, generator, tmp_path):
    generator(tmp_path / "g", "--databases=3", "--tables=24", "--partitions=4", "--files=400", "--vary")
    root, log = tmp_path / "g/warehouse", tmp_path / "calls"
    (root / "dangling").symlink_to("nowhere")
    (tmp_path / "settings.hql").write_text("set tez.grouping.min-size=500000000;\n")
    (tmp_path / "wrapper").write_text(WRAPPER.format(log=log))
    (tmp_path / "wrapper").chmod(0o755)
    with tarfile.open(tmp_path / "orcplan.tar.gz", "w:gz", compresslevel=1) as release:
        release.add(tmp_path / "wrapper", "orcplan/bin/orcplan")
        release.add(orcplan.path, "orcplan/bin/real")

    # Relative paths, which only a shipped copy can satisfy on an executor.
    scanned = [
        root,
        "--slots",
        "9",
        "--conf",
        "settings.hql",
        "--blocks=g/fsck.txt",
        "--hosts",
        "g/hosts.txt",
    ]
    expected = orcplan.json("scan", *scanned, "--output=one.db", cwd=tmp_path, status=3)
    files = ["--output=spark.db", "--previous=spark.db"]
    assert submit(tmp_path, "--program=orcplan.tar.gz", *files, "--shards=5", *scanned) == (3, expected)
    found, wanted = contents(tmp_path / "spark.db"), contents(tmp_path / "one.db")
    # Settings are stored with the path of the copy that they were read from.
    assert without(found, "settings", "notes") == without(wanted, "settings", "notes")
    assert [row[:2] for row in found["settings"]] == [row[:2] for row in wanted["settings"]]

    scans = [line.split() for line in log.read_text().splitlines() if " scan " in line]
    shards = sorted(word for call in scans for word in call if word.startswith("--shard="))
    assert shards == [f"--shard={index}/5" for index in (1, 2, 2, 3, 4, 5)]
    assert len({call[0] for call in scans}) == 2, "each executor has a directory of its own"
    assert all("--max-rate=200" in call for call in scans)

    for number in range(50):
        stripes = [Stripe(256 << 20, rows=10**8)] * 4
        write_orc(root / f"demo.db/events/dt=2024-01-05/{number}", "struct<id:bigint>", stripes)
    status, again = submit(
        tmp_path, "--program", orcplan.path, *files, "--max-growth=50", "--min-mappers=9999", *scanned
    )
    assert (status, again["tails_read"]) == (4, 50)
    assert [each["partition"] for each in again["gates"] if each["gate"] == "max_growth"] == ["dt=2024-01-05"]
    assert {each["gate"] for each in again["gates"]} == {"max_growth", "min_mappers"}
    assert query(tmp_path / "spark.db", "SELECT count(*) FROM files") == [(450,)]


def test_a_kerberos_cluster_with_a_token_and_the_drivers_site_files(orcplan, tmp_path):
    """As on YARN, executors have a token file, but no ticket, and site files that are not the driver's."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        hdfs.Testbed(Path(os.environ.get("ORCPLAN_TESTBED") or scratch)) as testbed,
    ):
        cluster = loaded(testbed, "privacy-aes")
        folders = {
            "TEZ_CONF_DIR": site_file(tmp_path / "tez/tez-site.xml", {"tez.grouping.min-size": 9999}).parent,
            "HIVE_CONF_DIR": site_file(
                tmp_path / "hive/hive-site.xml", {"hive.exec.orc.split.strategy": "BI"}
            ).parent,
        }
        scan = ("scan", "hdfs:///w", "--output", tmp_path / "alone.db")
        expected = orcplan.json(*scan, env=cluster.environment(**folders))["tables"]
        for variable, folder in folders.items():
            assert orcplan.json(*scan, env=cluster.environment(**{variable: folder}))["tables"] != expected

        java_options = " ".join(cluster.hadoop.client_options)
        driver = cluster.environment(KRB5CCNAME="MEMORY:", JAVA_TOOL_OPTIONS=java_options, **folders)
        executors = dict.fromkeys(("HADOOP_CONF_DIR", *folders), tmp_path / "absent")
        executors["HADOOP_TOKEN_FILE_LOCATION"] = cluster.token_file()
        arguments = ("--program", orcplan.path, "--output=spark.db", "--shards=2", "hdfs:///w")
        status, found = submit(tmp_path, *arguments, environment=driver, on_executors=executors)
    assert (status, found["tables"]) == (0, expected)
