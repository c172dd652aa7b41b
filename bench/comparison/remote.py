"""Plans one table through a slow server on loopback: as orcplan does, and with one request at a time."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

from servers import isolated_environment
from servers.scripted import S3, Server, WebHdfs

from comparison.programs import ORCPLAN, TABLE, Failure, beside, run

TARGET = 30
HOSTS = [SimpleNamespace(name=f"node-{n}", address=f"127.0.1.{n}", rack="/r1") for n in range(1, 9)]


def blocks_of(length: int, size: int) -> list[SimpleNamespace]:
    return [
        SimpleNamespace(length=min(size, length - start), hosts=HOSTS[(length + index) % 6 :][:3])
        for index, start in enumerate(range(0, length, size))
    ]


def timed_plan(*arguments: object) -> tuple[float, dict[str, object]]:
    start = time.perf_counter()
    output = run(
        ORCPLAN, "plan", *arguments, "--tails", "all", "--max-rate", 0, "--detail", "--format", "json"
    )
    return time.perf_counter() - start, json.loads(output)


def compare(name: str, server: Server, delay_ms: float, *arguments: object) -> float:
    with server:
        server.delay = delay_ms / 1e3
        runs = [timed_plan(*arguments) for _ in range(3)]
        requests = len(server.requests) // len(runs)
        serial, expected = timed_plan(*arguments, "--max-requests", 1)
    if any(plan[key] != expected[key] for _, plan in runs for key in ("splits", "groups", "tails_read")):
        raise Failure(f"{name}: the plans differ")
    usual = statistics.median(seconds for seconds, _ in runs)
    print(f"{name:8} {requests:8,} {serial:12.1f} s {usual:8.2f} s {serial / usual:7.1f}")
    return serial / usual


def measure(root: Path, files: int, delay_ms: float) -> float:
    """Returns the smaller speed-up."""
    run(beside("orcplan-gen"), root, "--files", files, "--partitions", max(files // 100, 1), "--hosts", 0)
    print(f"{files:,} files, {delay_ms:g} ms added to each reply; the median of 3 runs against 1")
    print("storage  requests  one at a time    orcplan   ratio")
    namenode = WebHdfs(root)
    namenode.blocks = lambda path: blocks_of((root / path[1:]).stat().st_size, namenode.block_size)
    ratio = compare("WebHDFS", namenode, delay_ms, f"webhdfs://{namenode.address}/{TABLE}")
    store = S3(root)
    signed = ("--set", "fs.s3a.access.key=bench", "--set", "fs.s3a.secret.key=bench")
    return min(
        ratio,
        compare(
            "S3", store, delay_ms, f"s3a://lake/{TABLE}", "--set", f"fs.s3a.endpoint={store.url}", *signed
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/remote", description=__doc__)
    parser.add_argument("--files", type=int, default=2000, help="2,000 unless given")
    parser.add_argument("--delay", type=float, default=20, metavar="MS", help="20 unless given")
    options = parser.parse_args()
    environment = isolated_environment()
    os.environ.clear()
    os.environ.update(environment)
    with tempfile.TemporaryDirectory(prefix="orcplan-remote-") as directory:
        try:
            ratio = measure(Path(directory) / "data", options.files, options.delay)
        except Failure as failure:
            sys.exit(str(failure))
    if (options.files, options.delay) != (2000, 20):
        print(f"Not checked: the target of {TARGET} is for 2,000 files and 20 ms.")
    elif ratio < TARGET:
        sys.exit(f"Below the target of {TARGET}.")


if __name__ == "__main__":
    main()
