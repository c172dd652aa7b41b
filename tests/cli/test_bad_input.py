"""A bad file costs one entry in `problems`, and the rest of the table is planned."""

import ctypes
import json
import os
import subprocess

import pytest
from support.notes import problems
from support.orcfile import Stats, Stripe, orc_tail, write_orc

SCHEMA = "struct<a:int,b:string>"
STRIPES = [Stripe(100 << 20)] * 3
ETL, BI = (f"--set=hive.exec.orc.split.strategy={name}" for name in ("ETL", "BI"))


@pytest.fixture
def table(tmp_path):
    for name in ("a", "z"):
        write_orc(tmp_path / "t" / name, SCHEMA, STRIPES)
    return tmp_path / "t"


def cut_short(path, by):
    os.truncate(path, write_orc(path, SCHEMA, STRIPES) - by)


def overwrite_footer(path, **options):
    length = write_orc(path, SCHEMA, STRIPES, **options)
    with path.open("r+b") as file:
        file.seek(length - len(orc_tail(SCHEMA, STRIPES, **options)[1]) + 3)
        file.write(b"\xff" * 40)


DAMAGED = {
    "text": (lambda path: path.write_text("id,name\n" * 5000), "not_orc"),
    "one byte": (lambda path: path.write_bytes(b"\3"), "not_orc"),
    "Parquet": (lambda path: path.write_bytes(b"PAR1" + bytes(100) + b"PAR1"), "not_orc"),
    "only a header": (lambda path: path.write_bytes(b"ORC"), "truncated"),
    "one byte short": (lambda path: cut_short(path, 1), "truncated"),
    "no tail": (lambda path: cut_short(path, 1 << 20), "truncated"),
    "no stripes": (lambda path: path.write_bytes(b"ORC" + orc_tail(SCHEMA, STRIPES)[1]), "corrupt"),
    "footer": (overwrite_footer, "corrupt"),
    "deflated footer": (lambda path: overwrite_footer(path, compression="ZLIB"), "corrupt"),
}


@pytest.mark.parametrize("io", ["auto", "pread"])
@pytest.mark.parametrize("kind", DAMAGED)
def test_a_damaged_tail_is_named_and_hive_would_fail(orcplan, table, kind, io):
    clean = orcplan.json("plan", table, ETL, "--detail")
    damage, code = DAMAGED[kind]
    damage(table / "m")
    plan = orcplan.json("plan", table, ETL, "--detail", "--io", io, status=3)
    assert problems(plan) == [("m", code)]
    assert plan["accuracy"] == "hive_fails"
    assert [split for split in plan["splits"] if not split["path"].endswith("/m")] == clean["splits"]


def test_text_output_names_the_file_and_says_that_hive_would_fail(orcplan, table):
    cut_short(table / "m", 1)
    result = orcplan("plan", table, ETL, status=3)
    assert f"{table}/m" in result.stdout + result.stderr
    assert "Hive would fail" in result.stdout


def test_a_tail_that_hive_would_not_read_does_not_change_the_count(orcplan, table):
    cut_short(table / "m", 1)
    unread = orcplan.json("plan", table, BI)
    assert (unread["tails_read"], unread["accuracy"]) == (0, "exact")
    read = orcplan.json("plan", table, BI, "--tails=all", status=3)
    assert problems(read) == [("m", "truncated")]
    assert (read["mappers"], read["accuracy"]) == (unread["mappers"], "exact")


def test_hidden_and_empty_files_are_no_problem(orcplan, table):
    clean = orcplan.json("plan", table, ETL)
    for name in ("_SUCCESS", ".a.crc", "_temporary/0", ".hive-staging/0"):
        (table / name).parent.mkdir(exist_ok=True)
        (table / name).write_text("not ORC")
    (table / "0_empty").touch()
    plan = orcplan.json("plan", table, ETL)
    assert (plan["physical_splits"], plan["mappers"]) == (clean["physical_splits"], clean["mappers"])


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (os.mkfifo, "not_a_file"),
        (lambda path: path.symlink_to("/dev/zero"), "not_a_file"),
        (lambda path: path.symlink_to("nowhere"), "gone"),
        (lambda path: path.symlink_to(path.name), "unreadable"),
        (lambda path: path.symlink_to("."), "link_loop"),
    ],
    ids=["pipe", "device", "dangling link", "link to itself", "link to its directory"],
)
@pytest.mark.parametrize("name", ["0", "p=1"], ids=["among files", "among partitions"])
def test_what_is_not_a_file_neither_hangs_nor_loops(orcplan, table, make, code, name):
    if "=" in name:
        table = table.rename(table.with_name("p=0")).parent
    make(table / name)
    plan = orcplan.json("plan", table, ETL, status=3)
    assert problems(plan) == [(name, code)]
    assert plan["accuracy"] != "exact"
    assert plan["stripes"] == 6
    assert problems(orcplan.json("inspect", table, status=3)) == [(name, code)]


def test_directories_that_link_to_each_other(orcplan, tmp_path):
    for this, other in ("ab", "ba"):
        write_orc(tmp_path / this / "file", SCHEMA, STRIPES)
        (tmp_path / this / "link").symlink_to(f"../{other}")
    assert problems(orcplan.json("plan", tmp_path, status=3)) == [("link", "link_loop")] * 2


def test_a_pipe_as_the_location(orcplan, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    assert problems(orcplan.json("plan", tmp_path / "pipe", status=3)) == [("pipe", "not_a_file")]


@pytest.mark.parametrize("command", ["plan", "inspect"])
def test_a_missing_path_fails(orcplan, table, command):
    result = orcplan(command, table, table / "absent", status=1)
    assert (result.stdout, result.stderr) == ("", f"orcplan: {table}/absent: No such file or directory\n")


def obey_file_modes():
    """Gives up, for the program about to start, the two capabilities by which root reads anything."""
    capbset_drop, dac_override, dac_read_search = 24, 1, 2
    for capability in (dac_override, dac_read_search):
        ctypes.CDLL(None).prctl(capbset_drop, capability, 0, 0, 0)


def test_what_may_not_be_read(orcplan, tmp_path):
    for name in ("p=1/a", "p=1/b", "p=2/a"):
        write_orc(tmp_path / name, SCHEMA, STRIPES)
    for name in ("p=1/a", "p=2"):
        (tmp_path / name).chmod(0)
    try:
        plan = orcplan.json("plan", tmp_path, ETL, status=3, preexec_fn=obey_file_modes)
        assert problems(plan) == [("a", "denied"), ("p=2", "denied")]
        assert plan["stripes"] == 3
        assert (
            "Permission denied"
            in orcplan("plan", tmp_path / "p=2", status=1, preexec_fn=obey_file_modes).stderr
        )
    finally:
        (tmp_path / "p=2").chmod(0o700)


@pytest.mark.parametrize("command", [["plan", "--detail", ETL], ["inspect"]])
def test_names_that_are_not_utf8_still_give_valid_json(orcplan, tmp_path, command):
    directory = tmp_path / os.fsdecode(b"p=\xff")
    write_orc(
        directory / os.fsdecode(b'caf\xe9 "\\\n\x1b'), SCHEMA, STRIPES, stats={"b": Stats(1, b"\xc3", b"\0")}
    )
    (directory / os.fsdecode(b"\xed\xa0\x80")).write_text("not ORC")
    output = orcplan(*command, tmp_path, "--format=json", status=3).stdout
    document = json.loads(os.fsencode(output).decode("utf-8"))
    listed = document["splits" if command[0] == "plan" else "files"]
    assert listed[0]["path"] == f'{tmp_path}/p=\ufffd/caf\ufffd "\\\n\x1b'
    assert problems(document) == [("\ufffd" * 3, "not_orc")]
    assert "\x1b" not in orcplan(*command, tmp_path, status=3).stdout


def test_no_locale_changes_a_result(orcplan, table, tmp_path):
    language = "tr_TR"  # it has a decimal comma, and does not lower I to i
    if not os.path.exists(f"/usr/share/i18n/locales/{language}"):
        pytest.skip("the locales package is not installed")
    subprocess.run(["localedef", "-i", language, "-f", "ISO-8859-9", tmp_path / language], check=True)
    for name in ("Ia", "ib", "Z", "é"):
        write_orc(table / name, "struct<ID:double>", STRIPES, stats={"ID": Stats(5, 0.5, 1.5)})
    foreign = {**os.environ, "LOCPATH": str(tmp_path), "LC_ALL": language}
    plan = ["plan", table, "--detail", "--stored-as=ORC", "--set=tez.grouping.split-waves=2.5"]
    for arguments in (plan, [*plan, "--format=json"], [*plan, "--format=log"], ["inspect", table]):
        assert (
            orcplan(*arguments, env=foreign).stdout
            == orcplan(*arguments, env={**os.environ, "LC_ALL": "C"}).stdout
        )
