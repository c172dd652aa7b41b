"""Fails, with status 4, if planning has become slower than the committed baseline.

Instruction counts do not depend on what else the machine is doing, and the ratio to the I/O floor of the same
run depends on it little.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from comparison.programs import ROOT, TABLE, Failure, beside, run

STAGES = ("decode", "cut", "merge", "group")
FILES, PARTITIONS, REPEATS, RATIO_REPEATS = 6400, 8, 5, 25
# Counts move a little with the C library's choice of string routines for the processor.
COUNT_TOLERANCE = 0.05
# The ratio moves with the cost of a system call, and guards only against what the counts cannot see.
RATIO_TOLERANCE = 0.5


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/gate", description=__doc__)
    parser.add_argument("--renew", action="store_true", help="make this run the baseline")
    parser.add_argument("--baseline", type=Path, metavar="FILE", default=ROOT / "bench/baseline.json")
    parser.add_argument("--slowed", action="store_true", help="count a build with a planted 20%% slowdown")
    options = parser.parse_args()
    if options.renew and options.slowed:
        parser.error("--renew cannot take --slowed")
    return options


def count_instructions(program: Path, corpus: Path) -> dict[str, int]:
    """Of one run of each stage, on one partition."""
    partition = min((corpus / TABLE).iterdir())
    run(
        *("valgrind", "--tool=callgrind", "--instr-atstart=no", f"--callgrind-out-file={corpus}/callgrind"),
        *(program, "run", partition, corpus / "fsck.txt", REPEATS, *STAGES),
    )
    counts = {}
    for dump in corpus.glob("callgrind.*"):
        if found := re.search(r"Client Request: (\w+)\n.*\ntotals: (\d+)", dump.read_text(), re.DOTALL):
            counts[found[1]] = int(found[2]) // REPEATS
    if not all(counts.get(stage) for stage in STAGES):
        raise Failure(f"callgrind counted only {counts}")
    return {stage: counts[stage] for stage in STAGES}


def measure(program: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(prefix="orcplan-gate-") as directory:
        corpus = Path(directory).resolve()
        run(beside("orcplan-gen"), corpus, "--files", FILES, "--partitions", PARTITIONS, "--stripes", 8)
        return {
            "toolchain": run(program, "toolchain").strip(),
            "instructions": count_instructions(program, corpus),
            "floor_ratio": float(run(program, "ratio", corpus / TABLE, RATIO_REPEATS)),
        }


def within(name: str, now: float, before: float, tolerance: float) -> bool:
    change = now / before - 1
    verdict = (
        "SLOWER" if change > tolerance else "faster; --renew keeps the gain" if change < -tolerance else "ok"
    )
    print(f"{name:12} {before:>12,} {now:>12,} {change:>+8.1%} {tolerance:>+6.0%}  {verdict}")
    return change <= tolerance


def passes(now: dict[str, Any], baseline: dict[str, Any]) -> bool:
    print(f"{'':12} {'baseline':>12} {'now':>12} {'change':>8} {'limit':>6}")
    verdicts = [within("floor ratio", now["floor_ratio"], baseline["floor_ratio"], RATIO_TOLERANCE)]
    if now["toolchain"] != baseline["toolchain"]:
        print(f"SKIPPED the instruction counts: they are for {baseline['toolchain']}, not {now['toolchain']}")
        return all(verdicts)
    for stage in STAGES:
        counts = now["instructions"][stage], baseline["instructions"][stage]
        verdicts.append(within(stage, *counts, COUNT_TOLERANCE))
    return all(verdicts)


def main() -> int:
    options = parse_options()
    try:
        baseline = None if options.renew else json.loads(options.baseline.read_text())
        now = measure(beside("orcplan-stage-slowed" if options.slowed else "orcplan-stage"))
    except (Failure, OSError, ValueError) as failure:
        print(f"bench/gate: {failure}", file=sys.stderr)
        return 1
    if baseline is None:
        options.baseline.write_text(json.dumps(now, indent=2) + "\n")
        print(options.baseline.read_text(), end="")
        return 0
    return 0 if passes(now, baseline) else 4


if __name__ == "__main__":
    sys.exit(main())
