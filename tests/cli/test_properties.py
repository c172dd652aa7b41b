"""What must hold for any table: seeded random tables, settings and placements."""

import random
import resource
from collections import Counter

import pytest

MIB = 1 << 20


def draw_table(generator, directory, dice):
    hosts = dice.choice([1, 4, 25])
    generator(
        directory,
        f"--seed={dice.randrange(1 << 30)}",
        f"--files={dice.choice([40, 700])}",
        f"--partitions={dice.choice([0, 3, 40])}",
        f"--file-size={dice.choice(['2M', '90M', '900M'])}",
        f"--sizes={dice.choice(['fixed', 'uniform', 'lognormal', 'bimodal'])}",
        f"--stripe-size={dice.choice(['64M', '250M'])}",
        f"--codec={dice.choice(['none', 'zlib', 'snappy', 'lz4', 'zstd', 'brotli'])}",
        "--columns=4",
        f"--hosts={hosts}",
        f"--racks={dice.randint(1, min(hosts, 4))}",
    )
    placement = [
        f"--{option}={directory}/{name}.txt"
        for option, name in [("blocks", "fsck"), ("topology", "topology")]
    ]
    return directory / "warehouse/demo.db/events", placement if dice.random() < 0.8 else []


def draw_options(dice, strategy):
    return [
        f"--hive={dice.choice(['2.3', '3.1', '4.1'])}",
        f"--slots={dice.choice([0, 7, 100, 5000])}",
        f"--set=hive.exec.orc.split.strategy={strategy}",
        f"--set=tez.grouping.max-size={dice.choice([128, 1024, 65536]) * MIB}",
        f"--set=tez.grouping.by-count={dice.choice(['true', 'false'])}",
        f"--set=tez.grouping.node.local.only={dice.choice(['true', 'false'])}",
        *dice.choice([[], ["--columns=id"], ["--columns="]]),
    ]


@pytest.mark.parametrize("seed", range(12))
def test_each_stripe_is_in_one_split_and_each_split_in_one_group(orcplan, generator, tmp_path, seed):
    dice = random.Random(seed)
    table, placement = draw_table(generator, tmp_path / "w", dice)
    stripes = {
        f["path"]: [s["offset"] for s in f["stripes"]] for f in orcplan.json("inspect", table)["files"]
    }
    for strategy in ("BI", "ETL", "HYBRID"):
        plan = orcplan.json("plan", table, "--detail", *placement, *draw_options(dice, strategy))
        splits = plan["splits"]
        # A reader takes the stripes that start inside its split.
        read = Counter(
            (split["path"], offset)
            for split in splits
            for offset in stripes[split["path"]]
            if split["offset"] <= offset < split["offset"] + split["length"]
        )
        assert read == Counter((path, offset) for path, offsets in stripes.items() for offset in offsets)
        assert sorted(i for group in plan["groups"] for i in group["splits"]) == list(range(len(splits)))
        assert (plan["physical_splits"], plan["mappers"]) == (len(splits), len(plan["groups"]))
        assert splits == sorted(splits, key=lambda split: (-split["length"], split["path"], split["offset"]))


@pytest.mark.parametrize("seed", range(100, 104))
def test_output_is_the_same_for_any_threads_and_engine(orcplan, generator, tmp_path, seed):
    dice = random.Random(seed)
    table, placement = draw_table(generator, tmp_path / "w", dice)
    for path in dice.sample(sorted(path for path in table.rglob("*") if path.is_file()), 5):
        with path.open("r+b") as damaged:
            damaged.seek(-1, 2)
            damaged.write(b"\0")
    arguments = ["plan", table, "--detail", "--format=json", *placement, *draw_options(dice, "ETL")]
    outputs = {
        orcplan(*arguments, "--threads", threads, "--io", io, status=3).stdout
        for threads in (1, 2, 16)
        for io in ("auto", "pread")
    }
    assert len(outputs) == 1


@pytest.fixture(scope="module")
def large_table(generator, tmp_path_factory):
    """Enough files in one directory for every stage to use many workers."""
    directory = tmp_path_factory.mktemp("large") / "w"
    generator(directory, "--files=9000", "--file-size=9M", "--distinct=50", "--columns=2", "--hosts=0")
    return directory / "warehouse/demo.db/events"


@pytest.mark.parametrize("io", ["auto", "pread"])
def test_sixty_four_descriptors_serve_any_number_of_threads(orcplan, large_table, io):
    def limit_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))

    arguments = ["plan", large_table, "--detail", "--format=json", "--set=hive.exec.orc.split.strategy=ETL"]
    expected = orcplan(*arguments, "--threads=1", "--io=pread").stdout
    for threads in (2, 16, 64):
        same = (
            orcplan(*arguments, "--threads", threads, "--io", io, preexec_fn=limit_descriptors).stdout
            == expected
        )
        assert same, f"{threads} threads gave another plan"


def test_the_ring_really_does_the_reading(orcplan, large_table):
    arguments = ["plan", large_table, "--tails=all", "--timings"]
    if "io_uring is not available" in orcplan(*arguments).stderr:
        pytest.skip("this machine forbids io_uring")
    for io in ("uring", "auto"):
        plan = orcplan.json(*arguments, "--io", io)
        assert plan["timings"]["io"] == "io_uring"
        assert plan["timings"]["ring_reads"] >= plan["tails_read"] == 9000
    assert orcplan.json(*arguments, "--io=pread")["timings"].get("ring_reads", 0) == 0
