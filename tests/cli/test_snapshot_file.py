"""The snapshot as a file: replaced whole or not at all, readable for good, and never trusted."""

import contextlib
import gzip
import os
import random
import re
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from support.faults import Faults
from support.warehouse import contents, fill, lay_out, mappers, query, tables

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    return Faults(tmp_path_factory.mktemp("faults"))


@pytest.fixture
def root(tmp_path):
    return lay_out(tmp_path / "w", {"a/d=1": 2, "a/d=2": 3, "b": 1, "c": 1})


@pytest.fixture
def snapshot(orcplan, root, tmp_path):
    orcplan("scan", root, "--output", tmp_path / "s.db", "--cluster=hosts=4", "--stripe-statistics")
    return tmp_path / "s.db"


def beside(snapshot):
    return sorted(path.name for path in snapshot.parent.glob(f"{snapshot.name}*"))


@contextlib.contextmanager
def halted_scan(orcplan, faults, root, snapshot):
    """A scan that has read one new file in table a, and stands still at one in b. There is one in c too."""
    for table in ("a/d=1", "b", "c"):
        fill(root / table, 1, first=7)
    (root / "b/000007_0").rename(root / "b/halt")
    command = [orcplan.path, "scan", root, "--output", snapshot, "--threads=1"]
    with subprocess.Popen(
        command, env=faults.environment("pause", "halt"), stdout=subprocess.PIPE
    ) as process:
        try:
            assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(("previous", "unread"), [("s.db", 2), ("s.db.partial", 4)])
def test_a_killed_scan_leaves_the_old_snapshot_and_its_own_work(
    orcplan, faults, root, snapshot, previous, unread
):
    good = snapshot.read_bytes()
    with halted_scan(orcplan, faults, root, snapshot):
        pass
    assert snapshot.read_bytes() == good
    assert "did not finish" in orcplan("plan", "a", "--snapshot", f"{snapshot}.partial", status=1).stderr
    resumed = orcplan.json("scan", root, "--output", snapshot, "--previous", snapshot.with_name(previous))
    assert resumed["tails_read"] == unread
    assert resumed["tables"] == orcplan.json("scan", root, "--output", root.parent / "fresh.db")["tables"]
    assert beside(snapshot) == ["s.db"]


def test_a_partial_file_that_was_being_written_is_rolled_back(orcplan, root, snapshot):
    partial = shutil.copy(snapshot, f"{snapshot}.partial")
    spill = "PRAGMA cache_size = 1; BEGIN; DELETE FROM files; UPDATE scan SET source = zeroblob(999999)"
    writer = f"import os, sqlite3; d = sqlite3.connect({partial!r}); d.executescript({spill!r}); os._exit(0)"
    subprocess.run(["python3", "-c", writer], check=True)
    assert os.path.getsize(f"{partial}-journal") > 0
    assert orcplan.json("scan", root, "--output", snapshot, "--previous", partial)["tails_read"] == 0
    assert beside(snapshot) == ["s.db"]


def test_of_two_runs_at_once_the_second_is_refused(orcplan, faults, root, snapshot):
    with halted_scan(orcplan, faults, root, snapshot) as first:
        assert "another run" in orcplan("scan", root, "--output", snapshot, status=1).stderr
        assert orcplan.json("plan", "c", "--snapshot", snapshot)["files"] == 1
        first.send_signal(signal.SIGCONT)
        assert first.wait() == 0
    assert orcplan.json("plan", "c", "--snapshot", snapshot)["files"] == 2
    assert beside(snapshot) == ["s.db"]


@pytest.mark.parametrize("room", [0, 20_000, 120_000])
def test_a_full_disk_leaves_the_old_snapshot(orcplan, root, snapshot, room):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    good = snapshot.read_bytes()
    fill(root / "more", 900)
    arguments = ["scan", root, "--output", snapshot, "--previous", snapshot]
    assert "s.db.partial: " in orcplan(*arguments, preexec_fn=limit, status=1).stderr
    assert (snapshot.read_bytes(), beside(snapshot)) == (good, ["s.db"])


@pytest.mark.parametrize("suffix", ["", ".partial", ".lock"])
@pytest.mark.parametrize("kind", ["text", "database"])
def test_only_snapshots_are_replaced(orcplan, root, tmp_path, suffix, kind):
    precious = tmp_path / f"out{suffix}"
    if kind == "text":
        precious.write_text("a year's notes\n" * 20)
    else:
        query(precious, "CREATE TABLE scan (x)")
    before = precious.read_bytes()
    assert "will not replace" in orcplan("scan", root, "--output", tmp_path / "out", status=1).stderr
    assert (precious.read_bytes(), beside(tmp_path / "out")) == (before, [precious.name])


def test_other_outputs(orcplan, root, snapshot, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for output, message in ((root, "directory"), (tmp_path / "pipe", "pipe"), (root / "x/y", "No such file")):
        assert message in orcplan("scan", root, "--output", output, status=1).stderr
    (tmp_path / "latest").symlink_to(snapshot)
    snapshot.chmod(0o640)
    orcplan("scan", root, "--include=b", "--output", "latest", cwd=tmp_path)
    assert (tmp_path / "latest").is_symlink()
    assert (query(snapshot, "SELECT name FROM tables"), snapshot.stat().st_mode & 0o777) == (
        [("default.b",)],
        0o640,
    )
    orcplan("scan", root, "--output", "file:x?mode=memory", cwd=tmp_path)
    assert orcplan.json("plan", "b", "--snapshot", "file:x?mode=memory", cwd=tmp_path)["files"] == 1


def test_a_newer_version_is_refused_and_kept(orcplan, root, snapshot, tmp_path):
    query(snapshot, "PRAGMA user_version = 2")
    newer = snapshot.read_bytes()
    for arguments in (
        ["plan", "a", "--snapshot", snapshot],
        ["scan", root, "--output", snapshot],
        ["scan", root, "--output", tmp_path / "other.db", "--previous", snapshot],
        ["merge", snapshot, "--output", tmp_path / "other.db"],
    ):
        assert "version 2, from a newer orcplan" in orcplan(*arguments, status=1).stderr
    assert snapshot.read_bytes() == newer


def test_additions_by_users_and_later_versions_are_passed_over(orcplan, snapshot, tmp_path):
    expected = orcplan.json("plan", "a", "--snapshot", snapshot)
    for change in (
        "CREATE INDEX by_length ON files (length)",
        "CREATE VIEW big AS SELECT * FROM tables",
        "ALTER TABLE files ADD COLUMN owner TEXT",
        "UPDATE files SET facts = CAST(facts || x'f80701' AS BLOB)",
        "INSERT INTO notes VALUES (1, 0, 99, 'advice', 'x', 'y', '')",
    ):
        query(snapshot, change)
    orcplan("merge", snapshot, "--output", tmp_path / "merged.db")
    for path in (snapshot, tmp_path / "merged.db"):
        assert orcplan.json("plan", "a", "--snapshot", path) == expected


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM scan",
        "DROP TABLE hosts",
        "UPDATE scan SET hive = '9'",
        "UPDATE tables SET mappers = -1",
        "UPDATE tables SET mappers = 'many'",
        "UPDATE tables SET partitions = 1e12",
        "UPDATE tables SET worst_partition = 3",
        "UPDATE partitions SET format = 'xml'",
        "UPDATE partitions SET path = ''",
        "DELETE FROM partitions WHERE partition_id = 1",
        "DELETE FROM files WHERE position = 1",
        "UPDATE files SET partition_id = partition_id + 5",
        "UPDATE files SET length = 1000",
        "UPDATE files SET length = length + 1",
        "UPDATE files SET facts = substr(facts, 1, length(facts) - 1)",
        "DELETE FROM hosts WHERE host_id > 0",
        "UPDATE hosts SET address_id = 99",
        "DELETE FROM schemas",
        "UPDATE schemas SET tree = x'0a050c09000000'",
        "DROP TABLE notes; CREATE VIEW notes AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) "
        "SELECT i table_id, i partition_id, i position, i kind, i code, i message, i path FROM n",
    ],
)
def test_damage_is_named(orcplan, snapshot, damage):
    for statement in damage.split("; "):
        query(snapshot, statement)
    assert "is damaged" in orcplan("plan", "a", "--snapshot", snapshot, status=1).stderr


def test_scrambled_blobs_never_crash(orcplan, snapshot):
    dice = random.Random(1)
    ((facts,),) = query(snapshot, "SELECT facts FROM files WHERE table_id = 2")
    statuses = set()
    for _ in range(40):
        scrambled = bytearray(facts)
        scrambled[dice.randrange(len(facts))] = dice.randrange(256)
        query(snapshot, "UPDATE files SET facts = ? WHERE table_id = 2", scrambled)
        statuses.add(orcplan("plan", "b", "--snapshot", snapshot, status=None).returncode)
    assert statuses == {0, 1}


def test_running_out_of_memory_never_gives_a_wrong_snapshot(orcplan, faults, root, snapshot, tmp_path):
    fill(root / "b", 2)
    output = tmp_path / "out.db"
    arguments = ["scan", root, "--output", output, "--previous", snapshot, "--threads=1", "--format=json"]
    arguments += ["--cluster=hosts=4", "--stripe-statistics"]
    expected = orcplan(*arguments, env=faults.environment("count")).stdout
    rows, allocations = contents(output), int(faults.log.read_text())
    failures = 0
    for at in range(1, allocations, max(allocations // int(os.environ.get("ORCPLAN_FAULTS", 60)), 1)):
        output.unlink(missing_ok=True)
        result = orcplan(*arguments, env=faults.environment("allocation", at), status=None)
        assert result.returncode == 1 or (result.returncode, result.stdout) == (0, expected), (
            at,
            result.stderr,
        )
        assert not output.exists() or contents(output) == rows, at
        failures += result.returncode
    assert failures


def test_the_first_released_snapshot_still_opens(orcplan, tmp_path):
    """Never write this file again: users keep snapshots like it."""
    snapshot = tmp_path / "v1.db"
    snapshot.write_bytes(gzip.decompress((ROOT / "tests/cli/snapshot-v1.db.gz").read_bytes()))
    assert query(snapshot, "PRAGMA user_version") == [(1,)]
    stored = orcplan.json("merge", snapshot, "--output", tmp_path / "now.db", status=3)
    assert (stored["hive"], stored["slots"]) == ("3.1", 4)
    assert mappers(stored) == {"db.t": 9, "default.acid": 2, "default.dangling": None, "default.text": 4}
    assert tables(stored)["db.t"]["worst"] == {"name": "d=0/h=1", "mappers": 3}
    for name, count in mappers(stored).items():
        if count is not None:
            assert orcplan.json("plan", name, "--snapshot", snapshot)["mappers"] == count
    asked = ["--columns=l", "--where=id < -15", "--set=hive.optimize.index.filter=true", "--detail"]
    plan = orcplan.json("plan", "db.t", "--snapshot", snapshot, *asked)
    assert [(s["offset"], s["length"], s["weight"], s["hosts"]) for s in plan["splits"]] == [
        (1002, 146800640, 5999933, ["n6", "n8", "n4"]),
        (3, 73400320, 1199993, ["n4", "n9", "n8"]),
        (3, 73400320, 2399980, ["n6", "n5", "n9"]),
        (3, 9437184, 7999, ["n5", "n6", "n9"]),
    ]


def test_the_c_library_reads_the_stored_results(orcplan, snapshot):
    expected = []
    columns = "name, coalesce(mappers, -1), coalesce(nullif(rule, ''), '-')"
    for table_id, *table in query(snapshot, f"SELECT table_id, {columns} FROM tables ORDER BY name"):
        parts = f"SELECT {columns} FROM partitions WHERE table_id = ? AND name != '' ORDER BY partition_id"
        expected += [table, *query(snapshot, parts, table_id)]
    client = type(orcplan)(orcplan.path.with_name("orcplan-results"))
    assert expected and client(snapshot).stdout.splitlines() == [" ".join(map(str, row)) for row in expected]
    assert "not an orcplan snapshot" in client(__file__, status=1).stderr


def test_the_manual_names_every_column_and_its_queries_run(snapshot):
    manual = (ROOT / "docs/reference/snapshot.md").read_text()
    for table in [*contents(snapshot), "scan"]:
        for _, column, *_ in query(snapshot, f"PRAGMA table_info({table})"):
            assert f"`{table}`" in manual and f"`{column}`" in manual
    examples = re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)
    assert examples and all(query(snapshot, example) for example in examples)
