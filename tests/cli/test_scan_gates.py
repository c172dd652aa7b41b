"""--max-mappers and --max-growth. Each file here is one mapper."""

import shutil

import pytest
from support.warehouse import UNGROUPED, fill, lay_out, mappers


@pytest.fixture
def table(tmp_path):
    return lay_out(tmp_path / "w/t", {"d=1": 10, "d=2": 20, "d=3": 10})


@pytest.fixture
def breaches(orcplan, table, tmp_path):
    """Scans the next night, against the first."""
    common = ["scan", table.parent, *UNGROUPED]
    orcplan(*common, "--output", tmp_path / "first.db")

    def run(*gates):
        files = ["--previous", tmp_path / "first.db", "--output", tmp_path / "next.db"]
        found = orcplan.json(*common, *files, *gates, status=None)["gates"]
        text = orcplan(*common, *files, *gates, status=4 if found else 0).stdout
        assert all(breach["message"] in text for breach in found)
        return [(breach["partition"], breach["mappers"], breach.get("baseline")) for breach in found]

    return run


def test_max_mappers_in_each_scope(breaches):
    assert breaches("--max-mappers=20") == []
    assert breaches("--max-mappers=19") == [("d=2", 20, None)]
    assert breaches("--max-mappers=10", "--gate-on=newest") == []
    assert breaches("--max-mappers=9", "--gate-on=newest") == [("d=3", 10, None)]
    assert breaches("--max-mappers=39", "--gate-on=table") == [(None, 40, None)]


def test_growth_must_pass_the_share_and_a_few_mappers(breaches, table):
    fill(table / "d=1", 15)
    assert breaches("--max-growth=10") == []
    fill(table / "d=1", 16)
    assert breaches("--max-growth=60") == []
    assert breaches("--max-growth=59.5%") == [("d=1", 16, 10)]
    assert breaches("--max-growth=10", "--gate-on=newest") == []
    assert breaches("--max-growth=10", "--gate-on=table") == [(None, 46, 40)]


@pytest.mark.parametrize("scope", ["partition", "newest", "table"])
def test_a_day_like_the_last_trips_nothing(breaches, table, scope):
    fill(table / "d=4", 11)
    fill(table / "d=5", 12)
    fill(table.parent / "new_table", 30)
    assert breaches("--max-growth=10", "--gate-on", scope) == []
    shutil.rmtree(table / "d=1")
    assert breaches("--max-growth=10", "--gate-on", scope) == []


def test_a_new_partition_is_compared_with_the_one_before(breaches, table):
    fill(table / "d=4", 30)
    assert breaches("--max-growth=50") == breaches("--max-growth=50", "--gate-on=newest") == [("d=4", 30, 10)]
    assert breaches("--max-growth=20", "--gate-on=table") == [(None, 70, 50)]


def test_a_partition_that_was_being_filled_may_reach_its_neighbours_size(breaches, table):
    fill(table / "d=3", 20)
    assert breaches("--max-growth=10") == [("d=3", 20, 10)]
    fill(table / "d=4", 10)
    assert breaches("--max-growth=10") == []
    fill(table / "d=3", 30)
    assert breaches("--max-growth=10") == [("d=3", 30, 20)]


def test_a_gate_outranks_problems_and_the_snapshot_is_still_written(orcplan, table, tmp_path):
    fill(table.parent / "flat", 25)
    (table.parent / "broken").symlink_to("nowhere")
    snapshot = tmp_path / "s.db"
    arguments = [table.parent, *UNGROUPED, "--output", snapshot, "--previous", snapshot, "--max-growth=0"]
    result = orcplan.json("scan", *arguments, "--max-mappers=24", status=4)
    assert [(b["gate"], b["table"], b["partition"]) for b in result["gates"]] == [
        ("max_mappers", "default.flat", None)
    ]
    fill(table.parent / "flat", 31)
    output = orcplan("scan", *arguments, "--format=csv", status=4)
    assert "default.flat: 31 mappers against 25" in output.stderr
    assert mappers(orcplan.json("scan", *arguments, status=3))["default.flat"] == 31


def test_a_partition_that_could_not_be_read_is_no_baseline(orcplan, table, tmp_path):
    snapshot = tmp_path / "s.db"
    scan = ["scan", table.parent, *UNGROUPED, "--output", snapshot, "--previous", snapshot, "--max-growth=50"]
    (table / "d=2").rename(tmp_path / "away")
    (table / "d=2").symlink_to(tmp_path / "unmounted")
    assert mappers(orcplan.json(*scan, status=3)) == {"default.t": 20}
    (tmp_path / "away").rename(tmp_path / "unmounted")
    result = orcplan.json(*scan)
    assert (mappers(result), result["gates"]) == ({"default.t": 40}, [])
