"""Times orcplan beside Hive 4.1 on Tez, ORC C++ and the I/O floor, after checking that the plans agree.

The exit status is 1 if plans differ or a program fails, and 4 if a target is missed at full size.
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import re
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from conformance.jvm import HarnessError

from comparison.chart import draw_chart
from comparison.measures import FULL_SIZE, MEASURES, ON_REQUEST, OURS, Bench
from comparison.programs import THREADS, Failure, beside, run
from comparison.results import HEADER, Figure, table_row


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/compare", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=MEASURES, metavar="NAME", help=", ".join(MEASURES))
    parser.add_argument("--files", type=int, default=FULL_SIZE, help="the main corpus's; 25600 unless given")
    parser.add_argument("--corpora", type=Path, metavar="DIR", help="keep them here, for the next run")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write every sample")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the headline times as SVG")
    options = parser.parse_args()
    if options.chart and options.only and not {"hive", "floor"} & set(options.only):
        parser.error("--chart needs the measure hive or floor")
    return options


def keep_to_two_cores() -> None:
    """Every peer inherits this, so that a JVM's compiler and collector get no more than orcplan does."""
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < THREADS:
        raise Failure(f"the comparison needs {THREADS} cores")

    def siblings(core: int) -> str:
        topology = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list")
        return topology.read_text() if topology.exists() else str(core)

    distinct = list({siblings(core): core for core in cores}.values())
    os.sched_setaffinity(0, (distinct if len(distinct) >= THREADS else cores)[:THREADS])


def describe_machine(home: Path) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    file_system = run("df", "--output=fstype", home).split()[-1]
    toolchain = run(beside("orcplan-stage"), "toolchain").strip()
    processor = model[1] if model else platform.machine()
    return f"{THREADS} cores of {processor}, Linux {platform.release()}, {file_system}, {toolchain}"


def measure(options: argparse.Namespace, home: Path) -> list[Figure]:
    keep_to_two_cores()
    machine = describe_machine(home)
    print(f"{options.files:,} files; {machine}; load {os.getloadavg()[0]:.1f} at the start\n\n{HEADER}")
    figures = []
    with Bench(options.files, home) as bench:
        for name in options.only or [name for name in MEASURES if name not in ON_REQUEST]:
            for figure in MEASURES[name](bench):
                figures.append(figure)
                print(table_row(figure, judged=options.files == FULL_SIZE), flush=True)
            if options.json:
                document = {"files": options.files, "machine": machine}
                document["figures"] = [figure.as_json() for figure in figures]
                options.json.write_text(json.dumps(document, indent=1) + "\n")
            if options.chart and OURS in bench.charted:
                title = f"Planning {options.files:,} ORC files on {THREADS} cores, warm; shorter is faster"
                options.chart.write_text(draw_chart(title, bench.charted, OURS))
    return figures


def main() -> int:
    options = parse_options()
    start = time.monotonic()
    with ExitStack() as stack:
        # /tmp is often in memory, where nothing is ever cold.
        home = options.corpora or Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/var/tmp")))
        home.mkdir(parents=True, exist_ok=True)
        try:
            figures = measure(options, home.resolve())
        except (Failure, HarnessError) as failure:
            print(f"bench/compare: {failure}", file=sys.stderr)
            return 1
    print(f"\nTook {time.monotonic() - start:.0f} s.")
    if options.files != FULL_SIZE:
        print(f"The targets are for {FULL_SIZE:,} files, and were not judged.")
        return 0
    return 4 if any(figure.missed for figure in figures) else 0


if __name__ == "__main__":
    sys.exit(main())
