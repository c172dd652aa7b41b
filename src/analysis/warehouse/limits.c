#include "analysis/warehouse/limits.h"

#include <stdio.h>

#include "base/csv.h"
#include "catalog/catalog.h"

const gate_spec gate_specs[GATE_COUNT] = {
    [GATE_MAPPERS] = { "max_mappers", MEASURE_MAPPERS, LIMIT_MOST },
    [GATE_GROWTH] = { "max_growth", MEASURE_MAPPERS, LIMIT_GROWTH },
    [GATE_FILES] = { "max_files", MEASURE_FILES, LIMIT_MOST },
    [GATE_FILE_GROWTH] = { "max_file_growth", MEASURE_FILES, LIMIT_GROWTH },
    [GATE_SPLITS] = { "max_splits", MEASURE_SPLITS, LIMIT_MOST },
    [GATE_DELTAS] = { "max_deltas", MEASURE_DELTAS, LIMIT_MOST },
    [GATE_FEWEST_MAPPERS] = { "min_mappers", MEASURE_MAPPERS, LIMIT_LEAST },
    [GATE_STRICT] = { "strict", MEASURE_MAPPERS, LIMIT_DOUBTS },
};

enum { COLUMN_TABLE, COLUMN_SCOPE, COLUMN_COMMENT, COLUMN_GATES, COLUMN_COUNT = COLUMN_GATES + GATE_COUNT };

orcplan_status limit_parse_percent(span text, double *percent, orcplan_error *error)
{
    char number[64], *end;
    snprintf(number, sizeof number, "%.*s", SPAN_ARGS(text));
    /* A decimal comma, unless it could be grouping thousands. */
    char *comma = strchr(number, ',');
    if (comma && strspn(comma + 1, "0123456789") != 3)
        *comma = '.';
    *percent = strtod(number, &end);
    const span unit = span_trim(span_of(end));
    if (end == number || text.size >= sizeof number || (unit.size && !span_is(unit, "%")) ||
        !(*percent >= 0 && *percent <= 1e9))
        return FAIL(error, ORCPLAN_EINVAL, "\"%.*s\" is not a percentage such as 20 or 12.5%%",
                    SPAN_ARGS(text));
    return ORCPLAN_OK;
}

orcplan_status limit_parse_scope(const char *text, gate_scope *scope, orcplan_error *error)
{
    int choice;
    TRY(parse_choice(text, "partition|table|newest", &choice, error));
    *scope = (gate_scope)choice;
    return ORCPLAN_OK;
}

static orcplan_status read_limit(span cell, const gate_spec *gate, gate_limit *limit, orcplan_error *error)
{
    limit->name = gate->code;
    limit->is_lifted =
        span_is_nocase(cell, "none") || span_is_nocase(cell, "no") || span_is_nocase(cell, "false");
    if (limit->is_lifted)
        return ORCPLAN_OK;
    if (gate->kind == LIMIT_DOUBTS)
        return span_is_nocase(cell, "yes") || span_is_nocase(cell, "true")
                   ? ORCPLAN_OK
                   : FAIL(error, ORCPLAN_EINVAL, "%s is \"%.*s\", not yes or no", gate->code,
                          SPAN_ARGS(cell));
    return gate->kind == LIMIT_GROWTH ? limit_parse_percent(cell, &limit->percent, error)
                                      : csv_whole_number(cell, gate->code, &limit->count, error);
}

/* How many of a name's characters it fixes. */
static size_t closeness(const char *pattern)
{
    size_t fixed = 0;
    for (; *pattern; pattern++) {
        fixed += !strchr("*?.", *pattern);
        if (*pattern == '[' && strchr(pattern, ']'))
            pattern = strchr(pattern, ']');
    }
    return fixed;
}

static orcplan_status insert_row(warehouse_limits *all, limits_row row, orcplan_error *error)
{
    if (!ARRAY_PUSH(&all->rows, row))
        return FAIL_NO_MEMORY(error);
    limits_row *at = &all->rows.items[all->rows.count - 1];
    for (; at > all->rows.items && closeness(at[-1].pattern) > closeness(row.pattern); at--)
        *at = at[-1];
    *at = row;
    return ORCPLAN_OK;
}

static orcplan_status add_row(void *context, const span *cells, orcplan_error *error)
{
    warehouse_limits *all = context;
    span patterns = cells[COLUMN_TABLE];
    if (span_starts_with(patterns, "#"))
        return ORCPLAN_OK;
    if (patterns.size == 0)
        return FAIL(error, ORCPLAN_EINVAL, "the row names no table; write * for all");
    limits_row row = { .has_scope = cells[COLUMN_SCOPE].size > 0 };
    const char *scope = arena_strndup(&all->memory, cells[COLUMN_SCOPE].data, cells[COLUMN_SCOPE].size);
    if (!scope)
        return FAIL_NO_MEMORY(error);
    if (row.has_scope)
        TRY(limit_parse_scope(scope, &row.own.scope, error));
    for (gate_kind gate = 0; gate < GATE_COUNT; gate++)
        if (cells[COLUMN_GATES + gate].size)
            TRY(read_limit(cells[COLUMN_GATES + gate], &gate_specs[gate], &row.own.limits[gate], error));
    for (span pattern; span_next_item(&patterns, ",", &pattern);) {
        row.pattern = arena_strndup(&all->memory, pattern.data, pattern.size);
        TRY(row.pattern ? insert_row(all, row, error) : FAIL_NO_MEMORY(error));
    }
    return ORCPLAN_OK;
}

orcplan_status limits_read(warehouse_limits *all, const char *path, orcplan_error *error)
{
    const char *columns[COLUMN_COUNT] = { "table", "gate_on", "comment" };
    for (gate_kind gate = 0; gate < GATE_COUNT; gate++)
        columns[COLUMN_GATES + gate] = gate_specs[gate].code;
    const orcplan_status status = csv_read(path, columns, COLUMN_COUNT, 1, NULL, add_row, all, error);
    return status == ORCPLAN_ECORRUPT ? ORCPLAN_EINVAL : status;
}

bool limits_row_matches(const limits_row *row, const char *table)
{
    return patterns_match_table(span_of(row->pattern), table);
}

table_limits limits_of(const warehouse_limits *all, const char *table)
{
    table_limits found = all->general;
    for (size_t i = 0; i < all->rows.count; i++) {
        const limits_row *row = &all->rows.items[i];
        if (!limits_row_matches(row, table))
            continue;
        found.scope = row->has_scope ? row->own.scope : found.scope;
        for (gate_kind gate = 0; gate < GATE_COUNT; gate++) {
            if (row->own.limits[gate].name) {
                found.limits[gate] =
                    row->own.limits[gate].is_lifted ? (gate_limit){ 0 } : row->own.limits[gate];
                found.limits[gate].pattern = row->pattern;
            }
        }
    }
    return found;
}

const char *limits_on_growth(const warehouse_limits *all)
{
    for (size_t i = 0; i <= all->rows.count; i++) {
        const gate_limit *limits = i ? all->rows.items[i - 1].own.limits : all->general.limits;
        for (gate_kind gate = 0; gate < GATE_COUNT; gate++)
            if (gate_specs[gate].kind == LIMIT_GROWTH && limits[gate].name && !limits[gate].is_lifted)
                return limits[gate].name;
    }
    return NULL;
}

void limits_free(warehouse_limits *all)
{
    ARRAY_FREE(&all->rows);
    arena_free(&all->memory);
}
