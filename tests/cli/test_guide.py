"""Runs the commands of docs/why-did-it-change.md, and compares what they print with what it shows."""

import os
import re
import subprocess
from pathlib import Path

GUIDE = Path(__file__).resolve().parents[2] / "docs/why-did-it-change.md"
SEPARATOR = "=== next command ==="


def test_the_guide_shows_what_its_commands_print(orcplan, tmp_path):
    blocks = "".join(re.findall(r"```console\n(.*?)```", GUIDE.read_text(), re.DOTALL))
    steps = [step.partition("\n")[::2] for step in re.split(r"^\$ ", blocks, flags=re.MULTILINE)[1:]]
    result = subprocess.run(
        ["bash", "-ec", f"\necho '{SEPARATOR}'\n".join(command for command, _ in steps)],
        cwd=tmp_path,
        env={**os.environ, "PATH": f"{orcplan.path.parent}:{os.environ['PATH']}"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert result.returncode == 0, result.stderr
    outputs = result.stdout.split(f"{SEPARATOR}\n")
    assert len(outputs) == len(steps)
    assert any(shown for _, shown in steps)
    for (command, shown), printed in zip(steps, outputs):
        pattern = ".*".join(map(re.escape, shown.split("...\n")))
        assert not shown or re.fullmatch(pattern, printed, re.DOTALL), f"{command} printed\n{printed}"
