"""The ORC project's public files, which Hive, Spark, Presto, cuDF and ORC C++ wrote over a decade."""

import json
import shutil
from pathlib import Path

from support.orcfile import parse_schema

from conformance import outcome
from conformance.case import Case
from conformance.cluster import KIB, Cluster
from conformance.settings import MAX_SPLIT, STRATEGY

FILES = sorted((Path(__file__).resolve().parents[4] / "shared/orc-examples").glob("*.orc"))

COUNT = 300
BRANCHES = ("splits: weighed by columns",)
SKIPPED = None if FILES else "the public test files are not beside this checkout"


def _table_schema(path):
    """The file's own, in lower case as the metastore would hold it; None if no table could have it."""
    files = json.loads(outcome.run_orcplan(["inspect", path, "--format", "json"]).stdout)["files"]
    schema = (files[0]["schema"] or "").lower() if files else ""
    fits = schema.startswith("struct<") and schema != "struct<>" and not any(mark in schema for mark in "` ")
    return schema if fits else None


def generate(dice, workspace):
    source = dice.choice(FILES)
    while not (schema := _table_schema(source)):
        source = dice.choice(FILES)
    cluster = Cluster(dice, block_size=dice.spread(1, 1024) * 4 * KIB)
    workspace.table.mkdir()
    for number in range(dice.between(1, 3)):
        cluster.place(Path(shutil.copy(source, workspace.table / f"{number}-{source.name}")))
    names = parse_schema(schema)[0].field_names
    settings = {STRATEGY: "ETL", MAX_SPLIT: dice.spread(KIB, 4096 * KIB), **cluster.settings}
    settings["tez.grouping.min-size"] = dice.spread(KIB, 4096 * KIB)
    return Case(
        workspace.table,
        schema,
        names_format=False,
        columns=None if dice.chance(40) else dice.sample(names, dice.spread(0, len(names))),
        settings=settings,
        slots=dice.spread(0, 10),
        placement=cluster.write_placement(workspace.directory),
    )
