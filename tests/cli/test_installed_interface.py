"""What is installed besides the command: the library's symbols, the man pages and the completion."""

import re
import shutil
import subprocess

import pytest

# Programs are linked against these. A name may be added; removing or changing one needs a new SOVERSION.
EXPORTED = """
orcplan_plan_count orcplan_plan_free orcplan_plan_group orcplan_plan_note orcplan_plan_split
orcplan_plan_splits orcplan_plan_table orcplan_settings_free orcplan_settings_load orcplan_settings_new
orcplan_settings_set orcplan_settings_set_hive orcplan_settings_set_slots orcplan_splits_add
orcplan_splits_free orcplan_splits_new orcplan_splits_set_rack orcplan_table_free orcplan_table_new
orcplan_table_read orcplan_table_set orcplan_version
orcplan_query_free orcplan_query_new orcplan_query_note orcplan_query_plan orcplan_query_set
orcplan_query_total orcplan_query_vertex
orcplan_snapshot_free orcplan_snapshot_note orcplan_snapshot_read orcplan_snapshot_result
orcplan_snapshot_scan
"""


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_library_exports_the_public_functions_and_nothing_else(orcplan):
    listed = output_of("nm", "--dynamic", "--defined-only", orcplan.path.with_name("liborcplan.so.0"))
    names = {line.split()[-1] for line in listed.splitlines()}
    assert {name for name in names if not name.startswith(("__asan", "__odr_asan"))} == set(EXPORTED.split())


@pytest.fixture(scope="module")
def options(orcplan):
    """Of each command, as its --help lists them."""
    commands = re.findall(r"^  (\w+) ", orcplan("--help").stdout.split("Commands")[1].split("\n\n")[0], re.M)
    assert "plan" in commands
    return {
        name: set(re.findall(r"^  (--[\w-]+)", orcplan(name, "--help").stdout, re.M)) for name in commands
    }


def test_man_pages_hold_every_option(orcplan, options):
    for name, expected in options.items():
        page = (orcplan.path.parent / f"manual/man1/orcplan-{name}.1").read_text().replace("\\-", "-")
        assert set(re.findall(r"^\\fB(--[\w-]+)", page, re.M)) == expected


@pytest.mark.skipif(not shutil.which("groff"), reason="groff is not installed")
def test_man_pages_are_valid_roff(orcplan):
    pages = list((orcplan.path.parent / "manual/man1").iterdir())
    for page in pages:
        checked = subprocess.run(
            ["groff", "-man", "-Tutf8", "-ww", "-z", page], capture_output=True, check=True
        )
        assert checked.stderr == b""


def complete(orcplan, *words):
    script = """
        source "$1"; shift
        COMP_WORDS=(orcplan "$@") COMP_CWORD=$#
        _orcplan orcplan "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}"
    """
    return output_of(
        "bash", "-c", script, "bash", orcplan.path.parent / "manual/completions/orcplan", *words
    ).split()


def test_completion_offers_commands_options_and_choices(orcplan, options):
    assert complete(orcplan, "pl") == complete(orcplan, "help", "pl") == ["plan"]
    for name, expected in options.items():
        assert set(complete(orcplan, name, "--")) == expected | {"--help"}
    assert complete(orcplan, "plan", "--io", "") == ["auto", "uring", "pread"]
    assert complete(orcplan, "plan", "--format", "=", "j") == ["json"]
    assert complete(orcplan, "plan", "--conf", "") == complete(orcplan, "plan", "") == []  # bash offers files
