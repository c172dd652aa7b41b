"""Runs a program under tests/faults/shim.c, which describes the faults."""

import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "faults/shim.c"
# Statuses of their own, so that a sanitizer's finding cannot pass for a clean failure.
SANITIZERS = {"ASAN_OPTIONS": "verify_asan_link_order=0:exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}


class Faults:
    def __init__(self, directory):
        self.shim, self.log = directory / "shim.so", directory / "injected"
        subprocess.run(
            [
                *os.environ.get("SHIM_COMPILER", "cc").split(),
                "-D_GNU_SOURCE",
                "-shared",
                "-fPIC",
                SOURCE,
                "-o",
                self.shim,
                "-ldl",
            ],
            check=True,
        )

    def environment(self, fault, at="", after=0, base=os.environ):
        self.log.unlink(missing_ok=True)
        chosen = {"FAULT": fault, "FAULT_AT": str(at), "FAULT_AFTER": str(after), "FAULT_LOG": str(self.log)}
        return {**base, **SANITIZERS, **chosen, "LD_PRELOAD": str(self.shim)}

    @property
    def injected(self):
        """Whether the last run met its fault."""
        return self.log.exists()
