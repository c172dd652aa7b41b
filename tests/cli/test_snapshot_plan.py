"""plan --snapshot gives what the live files would."""

import random
import shutil
import struct

import pytest
from support.fsck import Host, cut_blocks, fsck_report, hosts_file
from support.orcfile import Stats, Stripe, write_orc
from support.warehouse import MIB, fill, without

SCHEMA = "struct<id:bigint,s:string,x:double,m:decimal(9,2),day:date,at:timestamp,ok:boolean,l:array<int>>"
ACID = (
    "struct<operation:int,originalTransaction:bigint,bucket:int,rowId:bigint,currentTransaction:bigint,"
    "row:struct<id:bigint>>"
)
ETL = "--set=hive.exec.orc.split.strategy=ETL"
SMALL = ("--set=tez.grouping.min-size=1000", "--set=mapreduce.input.fileinputformat.split.maxsize=50000000")


def stripe(number):
    rows = 100_000 * (1 + number % 3)
    stats = {
        "id": Stats(rows, 10 * number - 40, 10 * number - 31),
        "s": Stats(rows, f"k{number}", f"k{number}z", 9 * rows, has_null=number == 2),
        "x": Stats(rows, number - 2.5, number - 2.0, 1.0),
        "m": Stats(rows, f"{number}.25", f"{number}.75", "1"),
        "day": Stats(rows, 19723 + number, 19723 + number),
        "at": Stats(rows, (19723 + 5 * number) * 86_400_000, (19724 + 5 * number) * 86_400_000),
        "ok": Stats(rows, total=rows * (number % 2)),
    }
    return Stripe(70 * MIB, rows, padding=number % 2 * 999, stats=stats)


class Warehouse:
    def __init__(self, orcplan, directory):
        self.root = directory / "w"
        for i in range(6):
            path = self.root / f"db.db/t/d={i % 2}/h={i % 3}/f{i}"
            write_orc(path, SCHEMA, [stripe(i + j) for j in range(1 + i)])
        write_orc(self.root / "db.db/t/d=1/h=0/sub/older", "struct<id:bigint>", [Stripe(9 * MIB)])
        (self.root / "db.db/t/d=0/h=0/empty").touch()
        for name in ("base_0000005", "delta_0000003_0000003_0000", "delta_0000006_0000006_0000"):
            length = write_orc(self.root / f"acid/{name}/bucket_00000", ACID, [Stripe(90 * MIB)] * 3)
        streamed = self.root / "acid/delta_0000006_0000006_0000/bucket_00000"
        with streamed.open("ab") as unflushed:
            unflushed.write(bytes(5000))
        streamed.with_name("bucket_00000_flush_length").write_bytes(struct.pack(">q", length))
        (self.root / "text").mkdir()
        for name in ("a", "b.gz"):
            with (self.root / "text" / name).open("w") as file:
                file.write("1,some text\n" * 100)
                file.truncate(300 * MIB)

        hosts, dice = [Host(f"n{9 - n}", f"10.0.0.{n}", f"/r{n % 2}") for n in range(6)], random.Random(1)
        blocks = {
            str(path): cut_blocks(path.stat().st_size, 128 * MIB, lambda: dice.sample(hosts, 3))
            for path in sorted(self.root.rglob("*"))
            if path.is_file()
        }
        (directory / "fsck").write_text(fsck_report(blocks))
        (directory / "hosts").write_text(hosts_file(hosts))
        self.placement = ("--blocks", directory / "fsck", "--hosts", directory / "hosts")
        self.full, self.bare = directory / "full.db", directory / "bare.db"
        orcplan("scan", self.root, *self.placement, "--stripe-statistics", "--output", self.full)
        orcplan("scan", self.root, "--output", self.bare)


@pytest.fixture(scope="module")
def warehouse(orcplan, tmp_path_factory):
    return Warehouse(orcplan, tmp_path_factory.mktemp("warehouse"))


def assert_same(orcplan, live, stored, *options):
    expected = orcplan.json("plan", *live, "--tails=all", "--detail", *options)
    found = orcplan.json("plan", *stored, "--detail", *options)
    assert found["tails_read"] == 0
    assert without(found, "tails_read") == without(expected, "tails_read")
    return found


@pytest.mark.parametrize(("name", "path"), [("db.t", "db.db/t"), ("acid", "acid"), ("text", "text")])
@pytest.mark.parametrize(
    "options",
    [
        (),
        ("--slots=2", "--hive=2.3"),
        ("--engine=mr", "--hive=3.1"),
        ("--columns=id", ETL, *SMALL),
        ("--columns=", "--set=hive.exec.orc.split.strategy=BI"),
    ],
)
def test_any_settings_columns_and_slots(orcplan, warehouse, name, path, options):
    live = [warehouse.root / path, *warehouse.placement]
    assert assert_same(orcplan, live, [name, "--snapshot", warehouse.full], *options)["splits"]


@pytest.mark.parametrize(
    "condition",
    [
        "id < -15",
        "s >= 'k6'",
        "s is null",
        "x < 0.25",
        "m between 3.5 and 4.1",
        "day = date '2024-01-05'",
        "`at` > timestamp '2024-02-03 00:00:00'",
        "ok <=> true",
    ],
)
def test_stripe_statistics_of_every_kind(orcplan, warehouse, condition):
    live, stored = [warehouse.root / "db.db/t", *warehouse.placement], ["db.t", "--snapshot", warehouse.full]
    pruned = assert_same(orcplan, live, stored, ETL, *SMALL, "--where", condition)
    assert 0 < pruned["physical_splits"] < orcplan.json("plan", *stored, ETL, *SMALL)["physical_splits"]


def test_a_filter_is_refused_only_if_it_needs_what_was_not_stored(orcplan, warehouse):
    live, stored = [warehouse.root / "db.db/t"], ["db.t", "--snapshot", warehouse.bare]
    assert "--stripe-statistics" in orcplan("plan", *stored, ETL, "--where=id < 0", status=1).stderr
    for options in (["--where=d = 1"], ["--where=id < 0", "--set=hive.exec.orc.split.strategy=BI"]):
        found, expected = (orcplan.json("plan", *each, "--detail", *options) for each in (stored, live))
        assert (found["splits"], found["groups"]) == (expected["splits"], expected["groups"])
        assert found["accuracy"] == expected["accuracy"]


def test_tune_and_sweeps_read_snapshots(orcplan, warehouse):
    live, stored = [warehouse.root / "db.db/t"], ["db.t", "--snapshot", warehouse.bare]
    for command in (["tune", "--target=3"], ["plan", "--sweep=slots=1..20"]):
        found, expected = (orcplan.json(*command, *each) for each in (stored, live))
        assert without(found, "tails_read", "timings") == without(expected, "tails_read", "timings")
        unstored = ["--where=id < 0", "--set=hive.exec.orc.split.strategy=BI"]
        assert "--stripe-statistics" in orcplan(*command, *stored, *unstored, status=1).stderr


def test_another_format_needs_the_tails(orcplan, warehouse):
    stored = ["--snapshot", warehouse.bare]
    assert "--stored-as orc" in orcplan("plan", "text", *stored, "--stored-as=orc", ETL, status=1).stderr
    assert_same(orcplan, [warehouse.root / "db.db/t"], ["db.t", *stored], "--stored-as=textfile")


@pytest.mark.parametrize("parts", [["d=1"], ["d=0/h=1/"], ["d=1/h=2", "d=0"]])
def test_partitions_by_name(orcplan, warehouse, parts):
    live = [warehouse.root / "db.db/t" / part for part in parts]
    assert_same(orcplan, live, [*(f"DB.T/{part}" for part in parts), "--snapshot", warehouse.bare])
    assert_same(orcplan, live, [*live, "--snapshot", warehouse.bare])


def test_placement_can_be_laid_over_a_snapshot_that_was_given_none(orcplan, warehouse):
    live = [warehouse.root / "db.db/t"]
    for options in (warehouse.placement, ["--cluster=hosts=9,racks=3"]):
        assert_same(orcplan, live, ["db.t", "--snapshot", warehouse.bare], *options)
        assert (
            "scan again" in orcplan("plan", "db.t", "--snapshot", warehouse.full, *options, status=2).stderr
        )


@pytest.mark.parametrize(
    ("names", "status", "message"),
    [
        (["db.u"], 1, "did you mean db.t?"),
        (["t"], 1, "did you mean db.t?"),
        (["db.t/d=7"], 1, "no partition d=7"),
        (["db.t", "text"], 2, "different tables"),
    ],
)
def test_wrong_names(orcplan, warehouse, names, status, message):
    assert message in orcplan("plan", *names, "--snapshot", warehouse.bare, status=status).stderr


def test_the_scans_settings_hold_until_overridden_and_secrets_are_left_out(orcplan, tmp_path):
    fill(tmp_path / "w/t", 12)
    snapshot = tmp_path / "s.db"
    given = ["--hive=3.1", "--slots=9", "--set=tez.grouping.split-count=3", "--set=fs.s3a.secret.key=hunter2"]
    orcplan("scan", tmp_path / "w", *given, "--output", snapshot)
    assert b"hunter2" not in snapshot.read_bytes()
    shutil.rmtree(tmp_path / "w")
    plan = orcplan.json("plan", "t", "--snapshot", snapshot)
    assert (plan["hive"], plan["slots"], plan["mappers"]) == ("3.1", 9, 3)
    plan = orcplan.json("plan", "t", "--snapshot", snapshot, "--hive=4", "--set=tez.grouping.split-count=2")
    assert (plan["hive"], plan["slots"], plan["mappers"]) == ("4.1", 9, 2)
