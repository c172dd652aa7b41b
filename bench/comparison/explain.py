"""Times `tune` against one `plan` on the demo table, and measures the memory of `log` on a large log."""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from comparison.programs import ORCPLAN, TABLE, THREADS, Failure, beside, process_ms, run

MOST_PLANS = 20
MOST_RESIDENT_MB = 32
TASK_LINE = (
    "2024-03-01 02:50:12,001 [INFO] [Dispatcher thread {Central}] |impl.TaskAttemptImpl|:"
    " attempt_17_0001_1_00_000123_0"
    " TaskAttempt Transitioned from START_WAIT to RUNNING due to event TA_STARTED_REMOTELY\n"
)


def check_tune(scan: list[object], files: int, repeats: int) -> bool:
    stripes = 8 * files
    # The last is out of reach, which makes for the longest search and a second one on a rewritten table.
    targets = (max(stripes // 100, 1), stripes // 3, stripes * 3 // 4, "1G", stripes * 3 // 2)
    print(f"| tune --target, {files:,} files | Mappers | Trials | tune | plan | Ratio |")
    print("|---" * 6 + "|")
    worst = 0.0
    for target in targets:
        tune = (ORCPLAN, "tune", *scan, "--target", target)
        found = json.loads(run(*tune, "--format", "json"))
        pairs = [(process_ms(*tune), process_ms(ORCPLAN, "plan", *scan)) for _ in range(repeats)]
        ratio = median(tune_ms / plan_ms for tune_ms, plan_ms in pairs)
        times = " | ".join(f"{median(side):,.0f} ms" for side in zip(*pairs))
        reach = "" if found["reached"] else ", the nearest"
        print(f"| {target} | {found['mappers']:,}{reach} | {found['trials']} | {times} | {ratio:.1f} |")
        worst = max(worst, ratio)
    print(f"\nA search takes at most {worst:.1f} times one plan; the limit is {MOST_PLANS}.\n")
    return worst < MOST_PLANS


def peak_resident_mb(process_id: int) -> float:
    """The kernel's own peak for a child would include the Python that it was forked from."""
    peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{process_id}/status").read_text())
    if not peak:
        raise Failure("log ended before its input did")
    return int(peak[1]) * 1024 / 1e6


def check_log(title: str, vertex: str, megabytes: int, output: Path) -> bool:
    block = (vertex * (1 + 1_000_000 // len(vertex))).encode()
    blocks = megabytes * 1_000_000 // len(block) + 1
    start = time.perf_counter()
    command = [str(ORCPLAN), "log", "-", "--format", "csv"]
    with output.open("wb") as out, subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out) as process:
        assert process.stdin
        for _ in range(blocks):
            process.stdin.write(block)
        resident = peak_resident_mb(process.pid)
    seconds = time.perf_counter() - start
    vertices = blocks * len(block) // len(vertex)
    with output.open("rb") as rows:
        if process.returncode or sum(1 for _ in rows) != vertices + 1:
            raise Failure(f"log did not report the {vertices:,} vertices")
    print(
        f"log, {megabytes:,} MB of {title} ({vertices:,} vertices):"
        f" {resident:.1f} MB resident, {megabytes / seconds:,.0f} MB/s"
    )
    return resident < MOST_RESIDENT_MB


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/explain", description=__doc__)
    parser.add_argument("--files", type=int, default=25_600)
    parser.add_argument("--log-mb", type=int, default=2_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="orcplan-bench-") as name:
        home = Path(name)
        run(
            beside("orcplan-gen"),
            home,
            "--files",
            options.files,
            "--partitions",
            options.files // 100,
            "--stripes",
            8,
        )
        run("sync", "--file-system", home)
        scan: list[object] = [home / TABLE, "--slots", 500, "--threads", THREADS]
        scan += ["--blocks", home / "fsck.txt", "--hosts", home / "hosts.txt"]
        lines = run(ORCPLAN, "plan", *scan, "--format", "log")
        passed = [
            check_tune(scan, options.files, options.repeats),
            check_log("mostly tasks' lines", lines + TASK_LINE * 2000, options.log_mb, home / "out.csv"),
            check_log("nothing but grouping", lines, options.log_mb, home / "out.csv"),
        ]
    print("Within the limits." if all(passed) else "PAST A LIMIT.")
    return int(not all(passed))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
