"""Filters on partition columns, alone and beside data columns, through Hive's compiler and its metastore."""

from urllib.parse import unquote

from conformance.case import Partition
from conformance.jvm import ALL_PROFILES
from conformance.predicates import Filters, statement_case
from conformance.stripes import write_stripes

PROFILES = ALL_PROFILES
COUNT = 200
RECORDED = 25
BRANCHES = ("partitions: some kept", "partitions: none kept", "partitions: the default one kept")

DEFAULT = "__HIVE_DEFAULT_PARTITION__"
COLUMNS = {"i": "int", "s": "string", "d": "double"}
DAYS = ("2019-12-31", "2020-01-01", "2020-01-02", "2020-02-29")

# The partition columns, the directories, and the values that filters name.
TABLES = (
    (
        {"dt": "string", "hh": "string"},
        [f"dt={day}/hh={hour}" for day in DAYS[:3] for hour in ("07", "19", "7")],
        {"dt": DAYS, "hh": ("07", "10", "19", "7", "8.5")},
    ),
    (
        {"city": "string"},
        [f"city={city}" for city in ("10", "9", "Zoe", "a", "a%2Fb", "a%3Ab", "ab", "b%25", DEFAULT)],
        {"city": ("10", "9", "Zoe", "a", "a/b", "a:b", "ab", "b%", "zz")},
    ),
    (
        {"day": "date", "n": "int"},
        [f"day={day}/n={n}" for day in (*DAYS[:3], DEFAULT) for n in (-1, 2, 10)]
        + [f"day={DAYS[3]}/n={DEFAULT}"],
        {"day": DAYS, "n": ("-1", "0", "2", "3", "10")},
    ),
)


MONTH_TESTS = (
    "dt >= trunc('2020-01-20', 'MM')",
    "dt = last_day('2019-12-05')",
    "add_months(dt, 2) = '2020-02-29'",
    "date_format(dt, 'yyyyMM') = '202001'",
)


class EscapedPartition(Partition):
    @property
    def values(self):
        return {key: unquote(value) for key, value in super().values.items()}


class PartitionFilters(Filters):
    def spelling(self, column):
        """People compare an hour that is a string with a number."""
        return str if column == "hh" and self.dice.chance(40) else super().spelling(column)

    def opaque(self, column):
        if self.kinds[column] == "date":
            return self.dice.choice((f"month({column}) = 1", f"date_add({column}, 1) > '2020-01-01'"))
        if column == "dt":
            return self.dice.choice(
                (
                    "substr(dt, 1, 7) = '2020-01'",
                    "dt like '2020-%'",
                    "dt >= date_sub('2020-01-03', 2)",
                    "regexp_replace(dt, '-', '') = '20200101'",
                    *(() if self.profile == "0.13" else MONTH_TESTS),
                )
            )
        return super().opaque(column)


def generate(dice, workspace):
    partition_columns, names, values = dice.choice(TABLES)
    for name in names:
        write_stripes(dice, workspace.table / name / "000000_0", COLUMNS, 2)
    tested = {**partition_columns, **(COLUMNS if dice.chance(40) else {})}
    condition = PartitionFilters(dice, workspace.profile, tested, values).condition()
    return statement_case(
        dice,
        workspace,
        COLUMNS,
        condition,
        partition_columns=partition_columns,
        declares=set(partition_columns.values()) != {"string"} or dice.chance(30),
        partitions=[EscapedPartition(name) for name in names],
    )


def branches(case, answer):
    kept = answer.get("compiled", {}).get("partitions", ())
    if "error" not in answer and len(kept) < len(case.partitions):
        yield "partitions: some kept" if kept else "partitions: none kept"
        if any(DEFAULT in name for name in kept):
            yield "partitions: the default one kept"
