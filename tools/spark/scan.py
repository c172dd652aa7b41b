"""Runs `orcplan scan` in shards on Spark's executors, and merges them on the driver.

    spark-submit scan.py --program orcplan.tar.gz --output warehouse.db --previous warehouse.db \\
        s3a://bucket/warehouse --slots 200

What is not listed here goes to `orcplan scan`. The output and exit status are those of `orcplan merge`.
"""

from __future__ import annotations

import argparse
import gzip
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pyspark import SparkConf, SparkContext, SparkFiles, StorageLevel, TaskContext

# Options whose value is a file, or for --conf a folder, that the executors need a copy of.
FILE_OPTIONS = (
    "--tables",
    "--conf",
    "--blocks",
    "--hosts",
    "--topology",
    "--listing",
    "--ca-file",
    "--table-ddl",
)
# Gates judge the whole warehouse, and a breach must not fail a shard.
MERGE_OPTIONS = ("--format", "--top", "--gate-on", "--limits", "--min-mappers") + tuple(
    f"--max-{figure}" for figure in ("mappers", "files", "splits", "deltas", "growth", "file-growth")
)
# An executor has other site files than the driver, or none.
SITE_FOLDERS = ("HADOOP_CONF_DIR", "TEZ_CONF_DIR", "HIVE_CONF_DIR")
DONE, DONE_WITH_PROBLEMS = 0, 3
CHUNK_BYTES = 32 << 20
SHIPPED = "orcplan-shipped"


@dataclass(frozen=True)
class Job:
    """Paths are relative to the folder that is shipped."""

    program: str
    arguments: list[str]
    files: list[tuple[int, str]]  # positions in `arguments`, and their values
    site_folders: dict[str, str]  # by variable
    shards: int

    def scan(self, shard: int) -> Iterator[tuple[int, bytes]]:
        """Runs on an executor. Yields pieces of the shard's snapshot, compressed."""
        task = TaskContext.get()
        with tempfile.TemporaryDirectory(dir=".") as scratch:
            shipped, arguments = Path(scratch, SHIPPED), list(self.arguments)
            shipped.mkdir()
            subprocess.run(["tar", "-xf", SparkFiles.get(f"{SHIPPED}.tar"), "-C", shipped], check=True)
            for position, name in self.files:
                arguments[position] = str(shipped / name)
            output = Path(scratch, "shard.db")
            command = [unpack(shipped / self.program, Path(scratch)), "scan", f"--output={output}"]
            command += [f"--shard={shard}/{self.shards}", f"--threads={task.cpus() if task else 1}"]
            folders = {variable: str(shipped / name) for variable, name in self.site_folders.items()}
            environment = {**os.environ, **folders}
            result = subprocess.run([*command, *arguments], env=environment, capture_output=True, check=False)
            if result.returncode not in (DONE, DONE_WITH_PROBLEMS):
                message = result.stderr.decode(errors="replace")
                raise RuntimeError(f"shard {shard} ended with status {result.returncode}: {message}")
            with output.open("rb") as snapshot:
                while piece := snapshot.read(CHUNK_BYTES):
                    yield shard, gzip.compress(piece, compresslevel=1)


def unpack(program: Path, scratch: Path) -> str:
    """Returns the command, given it or the release tarball that holds it."""
    if not program.name.endswith((".tar.gz", ".tgz")):
        return str(Path(shutil.copy(program, scratch / "orcplan")).absolute())
    subprocess.run(["tar", "-xzf", program, "-C", scratch, "--strip-components=1"], check=True)
    return str((scratch / "bin/orcplan").absolute())


def stage(source: Path, folder: Path) -> str:
    """Copies a file or folder, keeping its name, and returns the copy's path below `folder`."""
    name = Path(str(len(os.listdir(folder))), source.absolute().name)
    (folder / name.parent).mkdir()
    if source.is_dir():
        shutil.copytree(source, folder / name, ignore_dangling_symlinks=True)
    else:
        shutil.copy(source, folder / name)
    return str(name)


def stage_site_files(source: Path, folder: Path) -> str:
    """Copies only readable XML, as such a folder may also hold keytabs, key stores and their passwords."""
    name = str(len(os.listdir(folder)))
    (folder / name).mkdir()
    for file in source.rglob("*.xml"):
        if file.is_file() and os.access(file, os.R_OK) and not file.name.startswith("ssl-"):
            copy = folder / name / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    return name


def prepare(options: argparse.Namespace, given: list[str], folder: Path, shards: int) -> Job:
    arguments: list[str] = []
    for argument in given:
        name, equals, value = argument.partition("=")
        arguments += [name, value] if equals and name in FILE_OPTIONS else [argument]
    if options.previous and options.previous.exists():
        arguments += ["--previous", str(options.previous)]
    # The shares hold even if every shard runs at once.
    arguments.append(f"--max-rate={options.max_rate // shards}")
    files = [
        (position + 1, stage(Path(arguments[position + 1]), folder))
        for position, argument in enumerate(arguments[:-1])
        if argument in (*FILE_OPTIONS, "--previous")
    ]
    site_folders = {
        variable: stage_site_files(Path(os.environ[variable]), folder)
        for variable in SITE_FOLDERS
        if os.environ.get(variable)
    }
    return Job(stage(options.program, folder), arguments, files, site_folders, shards)


def scan_shards(options: argparse.Namespace, given: list[str], scratch: Path) -> list[Path]:
    # A speculative copy of a task would double that shard's share of the request rate.
    conf = SparkConf().setIfMissing("spark.app.name", "orcplan scan").set("spark.speculation", "false")
    with SparkContext(conf=conf) as spark:
        shards = options.shards or spark.defaultParallelism
        shards = min(shards, options.max_rate or shards)
        (scratch / SHIPPED).mkdir()
        job = prepare(options, given, scratch / SHIPPED, shards)
        spark.addFile(shutil.make_archive(str(scratch / SHIPPED), "tar", scratch / SHIPPED))
        pieces = spark.parallelize(range(1, shards + 1), shards).flatMap(job.scan)
        # All shards are scanned side by side first; the driver then fetches one at a time.
        pieces.persist(StorageLevel.DISK_ONLY).count()
        for shard, piece in pieces.toLocalIterator():
            with (scratch / f"{shard}.db").open("ab") as snapshot:
                snapshot.write(gzip.decompress(piece))
    return [scratch / f"{shard}.db" for shard in range(1, shards + 1)]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument(
        "--program", type=Path, required=True, help="the release tarball, or the command itself"
    )
    parser.add_argument("--output", type=Path, required=True, help="the snapshot to write, on the driver")
    parser.add_argument("--previous", type=Path, help="an earlier snapshot on the driver; it may be missing")
    parser.add_argument("--shards", type=int, default=0, help="Spark's default parallelism unless given")
    parser.add_argument("--max-rate", type=int, default=1000, help="requests a second in all; 0 for no limit")
    for name in MERGE_OPTIONS:
        parser.add_argument(name, dest=name, metavar="VALUE", help="as for orcplan merge")
    parser.add_argument("--strict", action="store_true", help="as for orcplan merge")
    options, given = parser.parse_known_args()
    if options.shards < 0 or options.max_rate < 0:
        parser.error("--shards and --max-rate cannot be negative")
    merging = [f"{name}={vars(options)[name]}" for name in MERGE_OPTIONS if vars(options)[name] is not None]
    merging += [
        *(["--strict"] if options.strict else []),
        f"--output={options.output}",
        *([f"--previous={options.previous}"] if options.previous else []),
    ]

    with tempfile.TemporaryDirectory(prefix="orcplan-") as name:
        scratch = Path(name)
        program = unpack(options.program, scratch)
        shards = scan_shards(options, given, scratch)
        return subprocess.run([program, "merge", *merging, *shards], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
