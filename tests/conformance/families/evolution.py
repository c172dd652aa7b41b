"""Files whose columns are not the table's: added, dropped, moved, renamed, or of another type."""

from conformance.predicates import Filters, pruning_branches, statement_case
from conformance.stripes import write_stripes

COUNT = 150
RECORDED = 20
BRANCHES = ("filter: keeps some stripes", "filter: keeps every stripe")
STRIPES = 6

COLUMNS = {
    **{"id": "bigint", "n": "int", "tags": "array<string>", "name": "string", "price": "decimal(10,2)"},
    **{"score": "double", "code": "varchar(5)", "day": "date"},
}
FORMER_TYPES = {
    "bigint": ("int", "smallint", "string"),
    "int": ("tinyint", "bigint", "date"),
    "string": ("varchar(5)", "char(5)", "int"),
    "decimal(10,2)": ("decimal(12,2)", "double"),
    "double": ("float", "int"),
    "varchar(5)": ("string", "varchar(9)"),
    "date": ("timestamp", "string"),
}
KEYS = ("orc.force.positional.evolution", "orc.schema.evolution.case.sensitive", "hive.exec.schema.evolution")


def _draw_fields(dice):
    fields = list(COLUMNS.items())
    if dice.chance(30):
        index = dice.between(0, len(fields) - 1)
        name, kind = fields[index]
        fields[index] = (name, dice.choice(FORMER_TYPES.get(kind, (kind,))))
    if dice.chance(30):
        fields = fields[: dice.between(1, len(fields) - 1)]
    elif dice.chance(20):
        fields.insert(dice.between(0, len(fields)), ("dropped", "int"))
    if dice.chance(15):
        fields[:2] = fields[:2][::-1]
    style = dice.choice(("as in the table", "as in the table", "mixed case", "positional"))
    if style == "positional":
        return {f"_col{index}": kind for index, (_, kind) in enumerate(fields)}
    return {
        name.upper() if style == "mixed case" and dice.chance(40) else name: kind for name, kind in fields
    }


def generate(dice, workspace):
    write_stripes(dice, workspace.table / "000000_0", _draw_fields(dice), STRIPES)
    simple = {name: kind for name, kind in COLUMNS.items() if name != "tags"}
    condition = Filters(dice, workspace.profile, simple).condition(2)
    settings = {key: dice.chance(50) for key in KEYS if dice.chance(40)}
    return statement_case(dice, workspace, COLUMNS, condition, declares=True, settings=settings)


def branches(case, answer):
    return pruning_branches(STRIPES, answer)
