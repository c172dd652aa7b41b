"""The rules of docs/internals/architecture.md that a compiler does not enforce."""

import re
import subprocess
from collections import defaultdict

import pytest
from conftest import PROGRAM, ROOT

SOURCES = sorted(path for path in (ROOT / "src").rglob("*") if path.suffix in (".c", ".h"))


def module_of(path):
    return path.relative_to(ROOT / "src").parts[0]


def strings_in(path):
    joined = re.sub(r'"\n\s*"', "", path.read_text())
    return re.findall(r'"((?:[^"\\\n]|\\.)*)"', joined)


@pytest.fixture(scope="module")
def rows():
    """Each module's row in the table, counted from the top."""
    lines = (ROOT / "docs/internals/architecture.md").read_text().splitlines()
    cells = [line.split("|")[1] for line in lines if line.startswith("| `")]
    return {name: row for row, cell in enumerate(cells) for name in re.findall(r"`(\w+)/?`", cell)}


def test_every_module_has_a_row(rows):
    assert set(rows) == {module_of(path) for path in SOURCES}


def test_a_module_includes_only_those_below_it(rows):
    upward = [
        f"{path.relative_to(ROOT)} includes {included}"
        for path in SOURCES
        for included in re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE)
        if included in rows and included != module_of(path) and rows[included] <= rows[module_of(path)]
    ]
    assert upward == []


def test_no_two_files_call_each_other():
    archives = [PROGRAM.with_name(f"liborcplan_{name}.a") for name in ("core", "cli")]
    if not all(archive.exists() for archive in archives):
        pytest.skip("the program is not in a build directory")
    listed = subprocess.run(["nm", "-gP", *archives], capture_output=True, text=True, check=True).stdout
    definer, used = {}, defaultdict(set)
    for number, line in enumerate(listed.splitlines()):
        if line.endswith(":"):
            member = (line.partition("[")[2].removesuffix(".o]:"), number)  # names repeat between folders
        elif match := re.match(r"(\w+) ([TU])", line):
            if match[2] == "T":
                definer[match[1]] = member
            else:
                used[member].add(match[1])
    calls = {(caller, definer[name]): name for caller in used for name in used[caller] if name in definer}
    assert len(calls) > 100
    assert [f"{a[0]} calls {name} in {b[0]}" for (a, b), name in calls.items() if (b, a) in calls] == []


def test_only_the_command_spells_flags_that_the_library_lacks():
    options = "".join(path.read_text() for path in (ROOT / "src/context").glob("*.c"))
    shared = set(re.findall(r'\{\s*"([a-z-]+)",', options))
    assert {"slots", "where"} <= shared
    spelled = [
        f"{path.relative_to(ROOT)} spells --{flag}"
        for path in SOURCES
        if module_of(path) != "cli"
        for text in strings_in(path)
        # A whole command to type, or another program's flag, is advice for anyone.
        if not re.search(r"\b(orcplan|hadoop|hdfs|hive|aws|[bB]eeline) ", text)
        for flag in re.findall(r"(?<![\w-])--([a-z][a-z-]+)", text)
        if flag not in shared
    ]
    assert spelled == []
