"""Fails each allocation of a run in turn. Under ASan, as tests/suites/allocations runs it, leaks show too."""

import os
import re

import pytest
from support.faults import Faults

# A longer run has this many of its allocations failed, evenly spread.
MOST_TRIED = int(os.environ.get("ORCPLAN_ALLOCATIONS", 400))
TABLE = "warehouse/demo.db/events"
PLACED = "--blocks=fsck.txt --hosts=hosts.txt --topology=topology.txt"
RUNS = [
    f"plan {TABLE} {PLACED} --conf=site.xml --conf=set.hql --columns=id --detail --format=json",
    f"plan {TABLE} --io=pread --hive=2.3 --show-settings",
    f"plan {TABLE} {PLACED} --engine=mr --format=csv",
    f"plan {TABLE} --rewrite=file=1G,stripe=256M --format=log",
    f"inspect {TABLE}/dt=2024-01-01 --detail --format=json",
    "inspect codecs",
    "group splits.csv --desired=2 --set=tez.grouping.repeatable=false --format=json",
]


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    return Faults(tmp_path_factory.mktemp("faults"))


@pytest.fixture(scope="module")
def inputs(generator, tmp_path_factory):
    root = tmp_path_factory.mktemp("inputs") / "w"
    generator(root, "--files=6", "--partitions=2", "--columns=4", "--hosts=4", "--racks=2")
    (root / TABLE / "dt=2024-01-01/damaged").write_text("ORC")
    for codec in ("zstd", "brotli", "snappy"):
        generator(root / "codecs" / codec, "--files=1", "--hosts=0", f"--codec={codec}")
    (root / "site.xml").write_text(
        "<configuration><property><name>a</name><value>2</value></property>"
        "<property><name>tez.grouping.split-waves</name><value>${a}</value></property></configuration>"
    )
    (root / "set.hql").write_text("set tez.grouping.maxsize=1;\nset mapred.max.split.size=100000000;\n")
    (root / "splits.csv").write_text(
        "length,hosts\n" + "".join(f"30000000,h{i} h{i + 1}\n" for i in range(9))
    )
    return root


@pytest.mark.parametrize("fault", ["allocation", "memory"])
@pytest.mark.parametrize("command", RUNS)
def test_a_failed_allocation_gives_the_right_result_or_says_so(orcplan, faults, inputs, command, fault):
    def run(*fault):
        for output in inputs.glob("out.*"):
            output.unlink()
        environment = {**faults.environment(*fault), "OMP_NUM_THREADS": "1"}
        return orcplan(*command.split(), cwd=inputs, env=environment, status=None)

    expected = run("count")
    assert expected.returncode in (0, 3), expected.stderr
    count = int(faults.log.read_text())
    step = max(count // MOST_TRIED, 1) * (5 if fault == "memory" else 1)
    wrong = {}
    for number in range(1, count + 1, step):
        result = run(fault, number)
        assert faults.injected
        is_same = (result.returncode, result.stdout) == (expected.returncode, expected.stdout)
        says_so = result.returncode == 1 and re.search(
            "out of memory|allocate memory", result.stderr, re.IGNORECASE
        )
        if not is_same and not says_so:
            wrong[number] = f"status {result.returncode}: {result.stderr[:1500]}"
    assert not wrong, f"of {count}, {list(wrong)} went wrong:\n" + "\n".join(
        f"{n}: {w}" for n, w in wrong.items()
    )
