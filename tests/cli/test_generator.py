"""orcplan-gen, judged by ORC's own readers."""

import re
from pathlib import Path

import pyarrow.orc
import pyorc
import pytest


@pytest.fixture
def files_of(generator):
    def generate(directory, options):
        generator(directory, *options.split())
        return sorted(path for path in (directory / "warehouse").rglob("*") if path.is_file())

    return generate


def tail_of(path):
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 20000))
        return file.read()


@pytest.mark.parametrize("codec", ["NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD"])
def test_orc_readers_open_every_codec(files_of, tmp_path, codec):
    path = files_of(tmp_path, f"--files 3 --stripes 4 --columns 14 --codec {codec}")[2]
    arrow = pyarrow.orc.ORCFile(path)
    assert (arrow.nstripes, arrow.nstripe_statistics, len(arrow.schema)) == (4, 4, 14)
    with path.open("rb") as file:
        reader = pyorc.Reader(file)
        assert reader.compression.name == codec
        assert len(reader) == arrow.nrows > 0
        assert list(reader.schema.fields)[:3] == ["id", "event_time", "score"]
        ids = reader[1].statistics
        assert (ids["minimum"], ids["maximum"]) == (2_000_000, 2_999_999)


def test_layout_is_hives_and_files_are_sparse_and_differ(files_of, tmp_path):
    files = files_of(tmp_path, "--databases 2 --tables 3 --partitions 2 --files 15")
    names = [str(path.relative_to(tmp_path / "warehouse")) for path in files]
    assert names[:5] == [
        f"demo.db/events/dt=2024-01-0{day}/00000{number}_0" for day, number in ("10", "11", "12", "20", "21")
    ]
    assert {name.split("/dt=")[0] for name in names} == {
        "demo.db/events",
        "demo.db/orders",
        "sales.db/events",
    }
    assert len({tail_of(path) for path in files}) == 15
    assert all(path.stat().st_blocks * 512 < 100_000 < 400 << 20 < path.stat().st_size for path in files)


def test_the_seed_alone_decides(files_of, tmp_path):
    def contents(name, options):
        files = files_of(tmp_path / name, f"--tables 4 --vary --files 300 --columns 4 {options}")
        report = (tmp_path / name / "fsck.txt").read_text().replace(str(tmp_path / name), "")
        return report, [tail_of(path) for path in files]

    assert contents("a", "--threads 1") == contents("b", "--threads 3") != contents("c", "--seed 2")


@pytest.mark.parametrize("shape", ["fixed", "even", "uniform", "lognormal", "bimodal"])
def test_every_distribution_has_the_mean_asked_for(files_of, tmp_path, shape):
    files = files_of(tmp_path, f"--files 1000 --columns 1 --file-size 10M --hosts 0 --sizes {shape}")
    assert sum(path.stat().st_size for path in files) == pytest.approx(1000 * (10 << 20), rel=0.2)


def test_fsck_report_covers_the_files_and_follows_the_placement_policy(files_of, tmp_path):
    files = files_of(tmp_path, "--files 20 --distinct 3 --hosts 9 --racks 3")
    assert len({path.stat().st_ino for path in files}) == 3
    topology = dict(line.split() for line in (tmp_path / "topology.txt").read_text().splitlines())
    hosts = dict(line.split() for line in (tmp_path / "hosts.txt").read_text().splitlines())
    report = (tmp_path / "fsck.txt").read_text()
    entries = re.findall(r"^(/\S+) (\d+) bytes.*\n((?:\d.*\n)+)", report, re.MULTILINE)
    assert [(Path(name), int(size)) for name, size, _ in entries] == [(p, p.stat().st_size) for p in files]
    for _, size, blocks in entries:
        assert sum(map(int, re.findall(r"len=(\d+)", blocks))) == int(size)
        for block in blocks.splitlines():
            racks, addresses = zip(*re.findall(r"(/rack\d+)/([\d.]+):", block), strict=True)
            assert len(set(addresses)) == 3
            assert racks[0] != racks[1] == racks[2]
            assert racks == tuple(topology[hosts[address]] for address in addresses)


@pytest.mark.parametrize("existing", ["warehouse", "fsck.txt", "hosts.txt", "topology.txt"])
def test_never_overwrites(generator, tmp_path, existing):
    (tmp_path / existing).write_text("mine")
    assert f"{existing} already exists" in generator(tmp_path, status=1).stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--files 0", "--files takes"),
        ("--files many", "not 'many'"),
        ("--file-size 1P", "--file-size takes a size"),
        ("--codec gzip", "none, zlib"),
        ("--tables 20 --partitions 20", "at least 400"),
        ("--racks 9", "more than --hosts"),
        ("--colour", "--help"),
        ("another", "one directory"),
    ],
)
def test_bad_options_write_nothing(generator, tmp_path, options, message):
    assert message in generator(tmp_path, *options.split(), status=2).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("codec", ["ZLIB", "BROTLI"])
def test_orcplan_reads_tails_of_several_chunks(files_of, orcplan, tmp_path, codec):
    (path,) = files_of(tmp_path, f"--files 1 --stripes 20 --columns 2000 --codec {codec}")
    (file,) = orcplan.json("inspect", path)["files"]
    assert (file["compression"], len(file["stripes"])) == (codec, 20)
