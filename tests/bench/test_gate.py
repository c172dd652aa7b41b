"""bench/gate, against baselines that it has just measured. Nothing here depends on a time."""

import json
import re
import subprocess
from pathlib import Path

import pytest

GATE = Path(__file__).resolve().parents[2] / "bench/gate"


@pytest.fixture(scope="module")
def renewed(tmp_path_factory):
    path = tmp_path_factory.mktemp("gate") / "baseline.json"
    subprocess.run([GATE, "--renew", "--baseline", path], check=True, capture_output=True)
    return json.loads(path.read_text())


@pytest.fixture
def gate(renewed, tmp_path):
    """Runs the gate with some of the baseline changed. No run can exceed the ratio unless that is changed."""

    def run(*options, **changes):
        path = tmp_path / "baseline.json"
        path.write_text(json.dumps({**renewed, "floor_ratio": 1000, **changes}))
        result = subprocess.run([GATE, "--baseline", path, *options], capture_output=True, text=True)
        rows = re.findall(r"^([a-z ]+?) +[\d,.]+ +[\d,.]+ +(\S+)% +\S+  (\w+)", result.stdout, re.MULTILINE)
        return result, {name: (float(change), verdict) for name, change, verdict in rows}

    return run


def test_a_planted_slowdown_fails_in_its_stages_alone(gate):
    result, rows = gate("--slowed")
    assert result.returncode == 4
    for stage in ("decode", "group"):
        assert rows[stage] == (pytest.approx(20, abs=1.5), "SLOWER")
    for stage in ("cut", "merge"):
        assert rows[stage] == (pytest.approx(0, abs=1), "ok")


def test_another_compiler_skips_the_counts_and_says_so(gate):
    result, rows = gate("--slowed", toolchain="Other 1.0")
    assert result.returncode == 0
    assert "SKIPPED the instruction counts: they are for Other 1.0" in result.stdout
    assert list(rows) == ["floor ratio"]


def test_the_ratio_alone_can_fail(gate):
    result, rows = gate(floor_ratio=0.001)
    assert result.returncode == 4
    assert [name for name, (_, verdict) in rows.items() if verdict != "ok"] == ["floor ratio"]
