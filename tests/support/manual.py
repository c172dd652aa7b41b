"""Follows a page of the manual as a reader would, on an edge node whose cluster is scripted."""

import contextlib
import random
import re
import subprocess
from pathlib import Path

from servers import isolated_environment
from servers.metastore import Metastore, Table
from servers.scripted_hdfs import Cluster
from servers.table import HOSTS, site_file
from support.fsck import cut_blocks

ROOT = Path(__file__).resolve().parents[2]
GUIDES = [
    "README.md",
    *(
        f"docs/{name}.md"
        for name in ("set-up-a-cluster", "predict-a-query", "explain-a-change", "run-it-nightly", "gate-ci")
    ),
]
SEPARATOR = "=== next command ==="
COLUMNS = {"id": "bigint", "event_time": "timestamp", "score": "int", "label_3": "string"}
SHAPES = {"events": "--files=600 --partitions=6", "users": "--files=4 --file-size=100M"}


@contextlib.contextmanager
def edge_node(generator, root):
    """Yields the variables of a shell in which web.events and web.users are tables on HDFS."""
    tables = {}
    for name, shape in SHAPES.items():
        generator(root / name, *shape.split(), f"--columns={len(COLUMNS)}", "--codec=none", "--hosts=0")
        place = f"/{name}/warehouse/demo.db/events"
        days = dict.fromkeys(sorted(path.name for path in (root / place[1:]).glob("dt=*")))
        tables[f"web.{name}"] = Table(f"hdfs://ns{place}", COLUMNS, {"dt": "string"} if days else {}, days)
    dice = random.Random(1)
    blocks = {
        f"/{path.relative_to(root)}": cut_blocks(
            path.stat().st_size, 128 << 20, lambda: dice.sample(HOSTS, 3)
        )
        for path in sorted(root.rglob("0*"))
    }
    with Cluster(root, blocks, HOSTS) as cluster, Metastore(tables, "3.1") as metastore:
        site_file(root / "conf/hdfs-site.xml", cluster.start())
        hive = {"hive.execution.engine": "tez", "hive.tez.container.size": 4096}
        site_file(root / "conf/hive-site.xml", {"hive.metastore.uris": metastore.uri, **hive})
        yield {"HADOOP_CONF_DIR": root / "conf", "HIVE_CONF_DIR": root / "conf"}


def save_files(page, folder):
    """Writes each block whose first line is a comment that names a file. Returns the texts by name."""
    found = re.findall(r"```\w+\n((?:#|--) ([\w/-]+\.\w+)\n.*?)```", (ROOT / page).read_text(), re.DOTALL)
    for text, name in found:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return {name: text for text, name in found}


def follow(page, programs, folder, **variables):
    """Runs the page's console blocks in one shell. Returns (command, shown, printed) for each step."""
    save_files(page, folder)
    blocks = "".join(re.findall(r"```console\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))
    steps = [step.partition("\n")[::2] for step in re.split(r"^\$ ", blocks, flags=re.MULTILINE)[1:]]
    environment = isolated_environment(**variables)
    result = subprocess.run(
        ["bash", "-ec", f"\necho '{SEPARATOR}'\n".join(command for command, _ in steps)],
        cwd=folder,
        env={**environment, "PATH": f"{programs}:{environment['PATH']}"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    outputs = result.stdout.split(f"{SEPARATOR}\n")
    assert len(outputs) == len(steps)
    return [(*step, printed) for step, printed in zip(steps, outputs)]
