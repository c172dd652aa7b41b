"""--listing: plans from text alone."""

import gzip

import pytest
from servers.table import BI, ETL, MIB, PARTITIONS, Table, shape
from support.notes import codes

OIV_HEADER = (
    "Path Replication ModificationTime AccessTime PreferredBlockSize BlocksCount FileSize NSQUOTA DSQUOTA "
    "Permission UserName GroupName"
).split()


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return Table(tmp_path_factory.mktemp("listed"))


def entries(table):
    """Paths and their lengths, None for a directory, with some that Hive does not read."""
    files = {path: sum(block.length for block in blocks) for path, blocks in table.blocks.items()}
    others = {"/w/t/.hive-staging/0": 5, "/w/t/_SUCCESS": 0, "/w/t2/0": 7}
    return {**{f"/w/t/{name}": None for name in PARTITIONS}, **files, **others}


def ls(paths, owner="hive hadoop", prefix=""):
    return "".join(
        f"{'drwxrwxrwt+  -' if length is None else '-rw-r--r--   3'} {owner} {length or 0:>9} "
        f"2024-01-31 06:57 {prefix}{path}\n"
        for path, length in paths.items()
    )


def oiv(paths, delimiter="\t", header=True, block_size=128 * MIB):
    def row(path, length):
        cell = '"{}"'.format(path.replace('"', '""')) if "," in path or '"' in path else path
        sizes, mode = ((0, 0, 0), "drwxr-xr-x") if length is None else ((block_size, 1, length), "-rw-r--r--")
        return [cell, 3, "2024-01-31 06:57", "1970-01-01 00:00", *sizes, -1, -1, mode, "hive", "hadoop"]

    rows = [OIV_HEADER] * header + [row(*entry) for entry in reversed(paths.items())]
    return "".join(delimiter.join(map(str, cells)) + "\n" for cells in rows)


@pytest.fixture
def plan(orcplan, tmp_path):
    def run(text, *arguments, at="/w/t", status=0):
        (tmp_path / "listing").write_bytes(text if isinstance(text, bytes) else text.encode())
        command = (
            "plan",
            at,
            "--listing",
            tmp_path / "listing",
            "--stored-as",
            "orc",
            "--detail",
            *arguments,
        )
        return (
            orcplan(*command, status=status).stderr
            if status in (1, 2)
            else orcplan.json(*command, status=status)
        )

    return run


def test_fsck_with_locations_is_exact_for_bi(orcplan, plan, table):
    expected = orcplan.json("plan", table.local, "--detail", *BI, *table.placement)
    for location in ("/w/t", "hdfs://ns1/w/t", "hdfs:///w/t"):
        result = plan(table.report.read_bytes(), *BI, "--hosts", table.hosts, "--no-site-conf", at=location)
        assert (shape(result), result["accuracy"], result["tails_read"]) == (shape(expected), "exact", 0)


def test_standard_input(orcplan, table):
    command = ("plan", "/w/t", "--listing", "-", "--stored-as", "orc")
    assert orcplan.json(*command, input=ls(entries(table)))["files"] == 12


@pytest.mark.parametrize(
    "write",
    [
        ls,
        lambda paths: gzip.compress(ls(paths).encode()),
        lambda paths: "WARN util.NativeCodeLoader: Unable\r\n" + ls(paths, owner="").replace("\n", "\r\n"),
        lambda paths: ls(paths, owner="ad user domain users RS-6-3-1024k", prefix="hdfs://nn:8020"),
        oiv,
        lambda paths: oiv(paths, header=False),
        lambda paths: oiv(paths, ";", header=False),
        lambda paths: oiv(paths, "::"),
        lambda paths: oiv(paths).replace("\t", " \t ", 11),
    ],
)
def test_listings_without_hosts_are_estimates_on_a_made_up_cluster(orcplan, plan, table, write):
    cluster = ("--cluster", "hosts=5,racks=2")
    result = plan(write(entries(table)), *BI, *cluster)
    assert shape(result) == shape(orcplan.json("plan", table.local, "--detail", *BI, *cluster))
    assert (result["accuracy"], result["warnings"]) == ("estimate", [])


def test_a_cluster_is_assumed_if_none_is_given(plan, table):
    result = plan(ls(entries(table)), *BI)
    assert result["accuracy"] == "estimate" and "cluster_assumed" in codes(result["assumptions"])


def test_block_sizes_and_odd_names(plan):
    name = '/w/t/a "b", 5 bytes, 1 block(s)'
    splits = plan(oiv({name: 25 * MIB}, ",", block_size=10 * MIB), *BI)["splits"]
    assert [(split["path"], split["length"] // MIB) for split in splits] == [
        (name, 10),
        (name, 10),
        (name, 5),
    ]
    assert plan(f"{name} 9 bytes, 1 block(s):  OK\nStatus: HEALTHY\n", *BI)["splits"][0]["path"] == name


@pytest.mark.parametrize(("options", "stripes"), [((), 16), (("--stripe-size", "256M", "--columns", "a"), 4)])
def test_stripes_are_assumed(plan, options, stripes):
    result = plan(ls({"/w/t/0": 1024 * MIB}), *ETL, *options)
    assert (result["stripes"], result["accuracy"], result["tails_read"]) == (stripes, "estimate", 0)
    assert "stripes_assumed" in codes(result["assumptions"])
    assert result["physical_splits"] == min(stripes, 8)


def test_ls_without_recursion_is_not_taken_for_an_empty_table(plan):
    result = plan("Found 1 items\n" + ls({"/w/t/day=1": None}), status=3)
    assert "ls -R" in result["problems"][0]["message"]


def test_listings_that_are_not_whole_are_refused(plan, table):
    report, listed, dump = table.report.read_text("utf-8"), ls(entries(table)), oiv(entries(table))
    for text, words in [
        (report[: report.rindex("/w/t/")], "cut short"),
        (gzip.compress(listed.encode())[:-20], "cut short"),
        (listed[: listed.rindex("06:57")], "cut short"),
        (dump[:-30], "cut short"),
        (listed + "ls: Permission denied: user=me\n", "Permission denied"),
        (listed.replace("        5 ", " 1.2 K "), "without -h"),
        (listed.replace(" /w", " w"), "absolute"),
        ("hello\n", "is not the output of"),
        (ls({"/x/y": 1}), "paths such as /x/y"),
    ]:
        assert words in plan(text, status=1)


def test_usage(orcplan, table):
    assert "--stored-as" in orcplan("plan", "/w/t", "--listing", table.report, status=2).stderr
    assert "absolute" in orcplan("plan", "t", "--listing", table.report, status=2).stderr
    assert "--listing" in orcplan("inspect", "/w/t", "--listing", table.report, status=2).stderr
