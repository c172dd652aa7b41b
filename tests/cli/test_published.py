"""Counts that people have published from real clusters."""

import itertools
import os

import pytest
from support.fsck import Host, cut_blocks, fsck_report
from support.orcfile import Stats, Stripe, write_orc

MIB = 1 << 20
HIVE_INPUT_FORMAT = ("--set", "hive.input.format=org.apache.hadoop.hive.ql.io.HiveInputFormat")
HOSTS = [Host(f"127.0.0.{n}", f"127.0.0.{n}", f"/r{n % 2}") for n in range(1, 9)]


def write_text(directory, count, size):
    directory.mkdir()
    for number in range(count):
        path = directory / f"{number:06}_0"
        path.write_text("1,a line of text\n")
        os.truncate(path, size)


def place(table, block_size):
    """Returns the option that puts each block on the next three hosts of a ring."""
    ring = itertools.cycle(HOSTS)
    files = {
        str(path): cut_blocks(path.stat().st_size, block_size, lambda: itertools.islice(ring, 3))
        for path in sorted(table.iterdir())
    }
    report = table.with_suffix(".fsck")
    report.write_text(fsck_report(files))
    return ("--blocks", report)


def test_text_on_tez_gives_32_mappers(orcplan, tmp_path):
    write_text(tmp_path / "t", 14, 2_266_665_082)
    arguments = (
        "plan",
        tmp_path / "t",
        "--hive",
        "2.3",
        "--slots",
        3,
        "--set",
        f"fs.local.block.size={64 * MIB}",
    )
    plan = orcplan.json(*arguments)
    assert (plan["physical_splits"], plan["mappers"], plan["accuracy"]) == (476, 32, "exact")
    assert plan["reasons"][0]["code"] == "max_size"
    log = orcplan(*arguments, "--format", "log").stdout
    assert "Estimated number of tasks: 5 " in log
    assert "New desired splits: 30 " in log
    assert (
        "Doing rack local after iteration: 32 splitsProcessed: 466 numFullGroupsInRound: 0 totalGroups: 31"
        in log
    )
    assert "lengthPerGroup: 793332736 " in log


def test_small_text_files_on_mapreduce(orcplan, tmp_path):
    write_text(tmp_path / "t", 5, 500_000)
    arguments = ("plan", tmp_path / "t", "--hive", "2.3", "--engine", "mr", *place(tmp_path / "t", 128 * MIB))
    minimums = [
        word for unit in ("node", "rack") for word in ("--set", f"mapred.min.split.size.per.{unit}=256000000")
    ]
    assert orcplan.json(*arguments, *HIVE_INPUT_FORMAT)["mappers"] == 5
    assert 1 < orcplan.json(*arguments)["mappers"] < 5
    assert orcplan.json(*arguments, *minimums)["mappers"] == 1


def compare_on_0_13(orcplan, table, stripe_size):
    """The files are not published. These hold six runs of 64 MiB of rising ids, with a gap after each run."""
    runs = stripe_size // (64 * MIB)
    for number in range(40):
        firsts = range(number * 6000, (number + 1) * 6000, runs * 1000)
        bounds = [Stats(1000, first, first + runs * 1000 - 100) for first in firsts]
        stripes = [
            Stripe(stripe_size - 1000, padding=1000 * bool(n), stats={"id": s}) for n, s in enumerate(bounds)
        ]
        write_orc(table / f"{number:06}_0", "struct<id:bigint>", stripes, writer_version=0)
    # That release's writer made blocks of two stripes.
    placement = place(table, 2 * stripe_size)
    plan = orcplan.json(
        "plan", table, "--hive", "0.13", *placement, "--where", "id in (950, 30950)", "--compare"
    )
    return {(row["input_format"], row["push_down"]): row["mappers"] for row in plan["comparison"]}


@pytest.fixture(scope="module")
def by_stripe_size(orcplan, tmp_path_factory):
    return {
        size: compare_on_0_13(orcplan, tmp_path_factory.mktemp("orc") / "t", size * MIB) for size in (128, 64)
    }


def test_a_filter_helps_only_hive_input_format(by_stripe_size):
    """For 128 MB stripes: Combine 1,310 either way; HiveInputFormat 1,747, and 43 with push-down."""
    mappers = by_stripe_size[128]
    assert mappers["CombineHiveInputFormat", True] == mappers["CombineHiveInputFormat", False]
    assert mappers["HiveInputFormat", False] > mappers["CombineHiveInputFormat", False] > 40
    assert mappers["HiveInputFormat", True] == 2


def test_smaller_stripes_give_more_splits_and_may_all_be_pruned(by_stripe_size):
    """For 64 MB stripes: 1,448; 3,494; 0."""
    large, small = by_stripe_size[128], by_stripe_size[64]
    assert small["CombineHiveInputFormat", True] == small["CombineHiveInputFormat", False]
    assert small["CombineHiveInputFormat", False] < 0.7 * small["HiveInputFormat", False]
    assert small["HiveInputFormat", False] >= 1.5 * large["HiveInputFormat", False]
    assert small["HiveInputFormat", True] == 0
