"""The Python module, laid out as in the wheel, beside what the command prints."""

import dataclasses
import importlib
import json
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone
from functools import partial
from multiprocessing import get_context

import pytest
from servers import isolated_environment
from support.explain import fill_shop, join_plan
from support.manual import ROOT, edge_node, save_files
from support.warehouse import fill, query

ETL = {"hive.exec.orc.split.strategy": "ETL"}


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    install = ["cmake", "--install", ROOT / "build", "--component", "python", "--prefix", folder / "orcplan"]
    subprocess.run(install, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="session")
def module(site):
    sys.path.insert(0, str(site))
    return importlib.import_module("orcplan")


@pytest.fixture(scope="session")
def warehouse(tmp_path_factory):
    root = fill_shop(tmp_path_factory.mktemp("warehouse"))
    (root / "shop.db/sales/day=4/broken é").write_bytes(b"ORC\0 cut short")
    return root


def assert_same(ours, printed):
    """Of every field that both have, which must be most."""
    ours = json.loads(json.dumps(dataclasses.asdict(ours)))
    for kind in ("reasons", "assumptions", "warnings"):
        assert [note.pop("path") for note in ours.get(kind, [])].count(None) == len(ours.get(kind, []))
    common = ours.keys() & printed.keys() - {"vertices"}
    assert len(common) >= len(ours) - 3
    assert {key: ours[key] for key in common} == {key: printed[key] for key in common}


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"where": "day = 2", "snapshot": None, "no_site_conf": True}, ["--where=day = 2"]),
        (
            {"where": ["day > 1", "day < 4"], "hive": 3.1, "slots": 2},
            ["--where=day > 1", "--where=day < 4", "--hive=3.1", "--slots=2"],
        ),
        (
            {"columns": ("id", "note"), "queue_memory": "9G", "set": {**ETL, "tez.grouping.by-count": True}},
            ["--columns=id,note", "--queue-memory=9G", "--set=tez.grouping.by-count=true"]
            + [f"--set={key}={value}" for key, value in ETL.items()],
        ),
        (
            {"where": "day = 3", "cluster": {"hosts": 9, "racks": 3, "seed": None}, "columns": {"id"}},
            ["--where=day = 3", "--cluster=hosts=9,racks=3", "--columns=id"],
        ),
        ({"columns": [], "engine": "mr"}, ["--columns=", "--engine=mr"]),
    ],
)
def test_a_table_is_planned_as_by_the_command(module, orcplan, warehouse, options, flags):
    table = warehouse / "shop.db/sales"
    plan = module.plan_table(table, **options)
    assert_same(plan, orcplan.json("plan", table, *flags, status=3 if plan.problems else 0))
    assert bool(plan.problems) == ("set" in options)


def test_a_query_is_planned_as_by_the_command(module, orcplan, warehouse, tmp_path):
    (tmp_path / "plan.txt").write_text(text := join_plan(warehouse, prunes=True))
    planned = module.plan_query(tmp_path / "plan.txt", slots=10)
    printed = orcplan.json("query", tmp_path / "plan.txt", "--slots=10")
    assert_same(planned, printed)
    assert [vertex.kind for vertex in planned.vertices] == ["map", "map", "reducer"]
    for ours, theirs in zip(planned.vertices, printed["vertices"]):
        assert_same(ours, theirs)
    assert module.plan_query(text=text, slots=10).mappers == planned.mappers


def test_what_is_unknown_is_none_and_a_problem(module, warehouse):
    script = f"create external table t (id bigint) stored as orc location '{warehouse}/shop.db/days';"
    planned = module.plan_query(text=script + "select max(id + 1) from t; select from;")
    assert [vertex.tasks for vertex in planned.vertices] == [1, None]
    assert (planned.unknown_vertices, len(planned.problems)) == (1, 1)


def test_a_snapshot_gives_what_the_scan_printed(module, orcplan, warehouse, tmp_path):
    printed = orcplan.json("scan", warehouse, "--output", tmp_path / "s.db", status=3)
    read = module.read_snapshot(tmp_path / "s.db", partitions=True)
    assert list(read.tables) == [table["name"] for table in printed["tables"]] == ["shop.days", "shop.sales"]
    sales, theirs = read.tables["shop.sales"], printed["tables"][1]
    assert (sales.location, sales.files, sales.small_files) == (theirs["location"], 101, 1)
    assert [problem.path for problem in sales.problems] == [f"{sales.location}/day=4/broken é"]
    assert [(part.name, part.plan.mappers, part.plan.accuracy) for part in sales.partitions] == [
        (part["name"], part["mappers"], part["accuracy"]) for part in theirs["partitions"]
    ]
    assert read.tables["shop.days"].partitions == ()
    assert module.read_snapshot(tmp_path / "s.db").tables["shop.sales"] == dataclasses.replace(
        sales, partitions=()
    )
    ((started,),) = query(tmp_path / "s.db", "SELECT started_ms FROM scan")
    assert (read.started, read.shard_count) == (datetime.fromtimestamp(started / 1000, timezone.utc), 1)


def test_a_table_that_the_scan_could_not_plan_has_none(module, orcplan, tmp_path):
    fill(tmp_path / "w/good", 1)
    (tmp_path / "w/ice/metadata").mkdir(parents=True)
    (tmp_path / "w/ice/metadata/v1.metadata.json").write_text("{}")
    orcplan("scan", tmp_path / "w", "--output", tmp_path / "s.db", status=3)
    ice = module.read_snapshot(tmp_path / "s.db").tables["default.ice"]
    assert ice.plan is None and "Iceberg" in ice.problems[0].message


@pytest.mark.parametrize(
    ("function", "argument", "options", "kind", "words"),
    [
        ("plan_table", "/no/such/table", {}, "not_found", "/no/such/table: No such file"),
        ("plan_table", "/", {"slot": 3}, "invalid", "did you mean --slots?"),
        ("plan_table", "/", {"slots": -1}, "invalid", '"-1" is not a whole number'),
        ("plan_table", "/", {"where": "a = 1\0 or b = 2"}, "invalid", "holds a NUL"),
        ("plan_query", "/no/such.hql", {}, "not_found", "/no/such.hql"),
        ("read_snapshot", __file__, {}, "unreadable", "not an orcplan snapshot"),
    ],
)
def test_a_failure_has_orcplans_message(module, function, argument, options, kind, words):
    with pytest.raises(module.Error, match=re.escape(words)) as raised:
        getattr(module, function)(argument, **options)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (copy.kind, str(copy)) == (kind, str(raised.value))


def test_other_threads_run_during_a_call(module, warehouse, tmp_path):
    """The call waits on a pipe that only another thread fills. Under the GIL, the alarm would end the run."""
    os.mkfifo(pipe := tmp_path / "settings")
    writer = threading.Thread(target=pipe.write_text, args=("hive.execution.engine=mr\n",), daemon=True)
    signal.alarm(600)
    writer.start()
    try:
        plan = module.plan_table(warehouse / "shop.db/days", conf=pipe)
    finally:
        signal.alarm(0)
    assert plan == module.plan_table(warehouse / "shop.db/days", engine="mr")


@pytest.mark.parametrize("method", ["threads", "fork", "spawn"])
def test_pools_of_workers_after_a_plan_in_the_parent(module, warehouse, method):
    plan = partial(module.plan_table, threads=2, set=ETL)
    expected = plan(table := warehouse / "shop.db/sales")
    with ThreadPoolExecutor(3) if method == "threads" else get_context(method).Pool(2) as pool:
        assert list(pool.map(plan, [table] * 6)) == [expected] * 6
        with pytest.raises(module.Error, match="No such file"):
            list(pool.map(plan, ["/no/such/table"]))
    assert plan(table) == expected


def test_the_callers_locale_changes_nothing(module, site, warehouse, tmp_path):
    if subprocess.run(
        ["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de"], capture_output=True
    ).returncode:
        pytest.skip("this machine cannot make a German locale")
    script = f"""import locale, orcplan
locale.setlocale(locale.LC_ALL, "de")
print(orcplan.plan_table("{warehouse}/shop.db/sales/day=3", slots=2).reasons, locale.str(1.5))"""
    environment = {**os.environ, "LOCPATH": tmp_path}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=site, env=environment, text=True)
    assert printed == f"{module.plan_table(warehouse / 'shop.db/sales/day=3', slots=2).reasons} 1,5\n"
    assert "1.7 waves" in printed


def test_the_package_runs_the_command_and_has_its_version(module, site):
    printed = subprocess.check_output([sys.executable, "-m", "orcplan", "--version"], cwd=site, text=True)
    assert printed == f"orcplan {module.__version__}\n"
    assert f'\nversion = "{module.__version__}"\n' in (ROOT / "pyproject.toml").read_text()


def test_the_docs_preflight_check(site, generator, tmp_path):
    save_files("docs/predict-a-query.md", tmp_path)
    assert len(save_files("docs/gate-ci.md", tmp_path)["preflight.py"].splitlines()) <= 10
    with edge_node(generator, tmp_path) as variables:

        def check(day):
            environment = isolated_environment(PYTHONPATH=site, **variables)
            command = [sys.executable, "preflight.py", day]
            return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

        assert check("2024-01-05").returncode == 0
        (tmp_path / "jobs/daily.hql").write_text(
            "select max(label_3), max(event_time), sum(id * score) from web.events;"
        )
        refused = check("2024-01-05")
        assert refused.returncode == 1 and refused.stderr.startswith("Refusing to launch")
        (tmp_path / "jobs/daily.hql").write_text(
            "select count(id + 1) from web.users; select * from web.gone;"
        )
        refused = check("2024-01-05")
        assert refused.returncode == 1 and re.match("Not all of it can be planned.*gone", refused.stderr)
