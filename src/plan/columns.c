#include "plan/columns.h"

#include "base/suggest.h"
#include "base/util.h"
#include "filter/partitions.h"

enum { SUGGESTIONS = 3 };

/* A column keeps the place at which it was first seen, and gets the type that it had last. */
static bool add_columns(scan_reading *reading, const schema *tree, uint32_t first, arena *scratch)
{
    for (uint32_t column = first; column < tree->column_count; column++) {
        const char *name = ascii_make_lower(arena_strdup(scratch, schema_column_name(tree, column)));
        const uint32_t id = name ? names_add(&reading->names, span_of(name)) : NO_NAME;
        if (id == NO_NAME ||
            (id == reading->columns.count && !ARRAY_PUSH(&reading->columns, (table_column){ 0 })))
            return false;
        reading->columns.items[id] = (table_column){ tree, tree->columns[column], false };
    }
    return true;
}

/* Files whose columns are _col0 and so on add only the columns that no other file has a name for. */
static bool add_columns_of_files(const plan_request *request, scan_reading *reading, arena *scratch)
{
    const table_facts *table = request->table;
    const size_t count = request->partition_count ? request->partition_count : table->partitions.count;
    const schema *last = NULL, *widest_positional = NULL;
    for (size_t i = 0; i < count; i++) {
        const partition_facts *partition = &table->partitions.items[request->first_partition + i];
        for (size_t j = 0; j < partition->file_count; j++) {
            const tail_facts *tail = table->files.items[partition->first_file + j].tail;
            if (!tail || tail->schema == last)
                continue;
            last = tail->schema;
            arena_reset(scratch);
            if (last->is_positional &&
                (!widest_positional || last->column_count > widest_positional->column_count))
                widest_positional = last;
            if (!last->is_positional && !add_columns(reading, last, 0, scratch))
                return false;
        }
    }
    return !widest_positional ||
           add_columns(reading, widest_positional, (uint32_t)reading->columns.count, scratch);
}

bool table_columns_find(const plan_request *request, scan_reading *reading)
{
    const table_scan *scan = request->scan;
    if (!scan->table.columns && !scan->picks_columns && !scan->filter && names_count(&scan->columns) == 0)
        return true;
    arena scratch = { 0 };
    const bool found = scan->table.columns ? add_columns(reading, scan->table.columns, 0, &scratch)
                                           : add_columns_of_files(request, reading, &scratch);
    arena_free(&scratch);
    for (uint32_t i = 0; found && i < reading->columns.count; i++)
        reading->columns.items[i].is_read = scan_reads_column(scan, names_text(&reading->names, i));
    return found;
}

void table_columns_free(scan_reading *reading)
{
    names_free(&reading->names);
    ARRAY_FREE(&reading->columns);
}

static span example_partition(const table_facts *table)
{
    return span_of(table->partitions.count ? table->partitions.items[0].name
                   : table->unlisted.count ? table->unlisted.items[0]
                                           : "");
}

bool table_has_partition_column(const plan_request *request, const char *name)
{
    const table_facts *table = request->table;
    bool is_found = definition_find(request->scan->table.partition_columns, name) ||
                    partition_has_column(example_partition(table), name);
    /* A stray directory, such as bak_dt=1, may come first. */
    const size_t end = request->partition_count ? request->first_partition + request->partition_count
                                                : table->partitions.count;
    for (size_t i = request->first_partition; !is_found && i < end; i++)
        is_found = partition_has_column(span_of(table->partitions.items[i].name), name);
    for (size_t i = 0; !is_found && !request->partition_count && i < table->unlisted.count; i++)
        is_found = partition_has_column(span_of(table->unlisted.items[i]), name);
    return is_found;
}

const char *table_columns_find_unknown(const plan_request *request, const scan_reading *reading)
{
    const name_set *const lists[] = { &request->scan->filter_columns, &request->scan->columns };
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (uint32_t i = 0; i < names_count(lists[list]); i++) {
            const char *name = names_text(lists[list], i);
            if (names_find(&reading->names, span_of(name)) == NO_NAME &&
                !table_has_partition_column(request, name))
                return name;
        }
    }
    return NULL;
}

typedef struct {
    span typed, names[SUGGESTIONS + 1];
    size_t distances[SUGGESTIONS + 1], count;
} nearest_names;

static void offer(nearest_names *nearest, span name)
{
    const size_t distance = edit_distance(nearest->typed, name);
    size_t place = nearest->count;
    for (; place > 0 && nearest->distances[place - 1] > distance; place--) {
        nearest->names[place] = nearest->names[place - 1];
        nearest->distances[place] = nearest->distances[place - 1];
    }
    nearest->names[place] = name;
    nearest->distances[place] = distance;
    nearest->count = MIN(nearest->count + 1, SUGGESTIONS);
}

static bool is_qualifier(const expression *tree, const char *name)
{
    if (tree->kind == EXPRESSION_FIELD && tree->operands[0]->kind == EXPRESSION_COLUMN)
        return strcmp(tree->operands[0]->name, name) == 0;
    for (size_t i = 0; i < tree->operand_count; i++)
        if (is_qualifier(tree->operands[i], name))
            return true;
    return false;
}

orcplan_status table_columns_check(const plan_request *request, const scan_reading *reading,
                                   orcplan_error *error)
{
    const char *name = reading->columns.count ? table_columns_find_unknown(request, reading) : NULL;
    if (!name)
        return ORCPLAN_OK;
    if (request->scan->filter && is_qualifier(request->scan->filter, name))
        return FAIL(error, ORCPLAN_EINVAL,
                    "\"%s\" is not a column; if it is the table's name or alias, leave out \"%s.\", or give "
                    "the whole statement with --sql",
                    name, name);
    const bool is_declared = request->scan->table.columns;
    if (!is_declared && reading->columns.items[0].tree->is_positional)
        return FAIL(error, ORCPLAN_EINVAL,
                    "no file has a column \"%s\": they name theirs _col0, _col1 and so on; give the table's "
                    "names with --table-ddl",
                    name);
    nearest_names nearest = { .typed = span_of(name) };
    for (size_t i = 0; i < reading->columns.count; i++)
        offer(&nearest, reading->names.by_id.items[i]);
    for (span rest = example_partition(request->table), level, key, value;
         span_next_item(&rest, "/", &level);)
        if (span_cut(level, "=", &key, &value))
            offer(&nearest, key);
    error_format(error, "%s", is_declared ? "" : " (--table-ddl adds columns that no file has yet)");
    for (size_t i = nearest.count; i-- > 1;)
        error_prefix(error, "%s\"%.*s\"", i + 1 == nearest.count ? " and " : ", ",
                     SPAN_ARGS(nearest.names[i]));
    error_prefix(error, "%s column \"%s\"; the nearest %s \"%.*s\"",
                 is_declared ? "the table has no" : "no file has a", name, nearest.count > 1 ? "are" : "is",
                 SPAN_ARGS(nearest.names[0]));
    return ORCPLAN_EINVAL;
}

/* Errs on the side of keeping, since the settings decide whether columns match by name or by position. */
static bool wants_statistics(const void *context, const schema *tree, uint32_t column)
{
    const table_scan *scan = context;
    const schema *declared = scan->table.columns;
    if (declared
            ? column < declared->column_count &&
                  names_find(&scan->filter_columns, span_of(schema_column_name(declared, column))) != NO_NAME
            : tree->is_positional)
        return true;
    for (size_t i = 0; i < names_count(&scan->filter_columns); i++)
        if (span_is_nocase(scan->filter_columns.by_id.items[i], schema_column_name(tree, column)))
            return true;
    return false;
}

static bool may_read(const table_scan *scan, const char *name)
{
    return scan_reads_column(scan, name) || names_find(&scan->filter_columns, span_of(name)) != NO_NAME;
}

/* Likewise. Without a definition, a column's position is known only once all files are: see
 * table_columns_unweighed(). */
static bool wants_weight(const void *context, const schema *tree, uint32_t column)
{
    const table_scan *scan = context;
    const schema *declared = scan->table.columns;
    if (tree->has_capitals || (declared ? declared->has_capitals : tree->is_positional))
        return true;
    return may_read(scan, schema_column_name(tree, column)) ||
           (declared && column < declared->column_count &&
            may_read(scan, schema_column_name(declared, column)));
}

bool table_columns_unweighed(const table_scan *scan, const scan_reading *reading, const tail_facts *tail)
{
    for (size_t i = 0; tail->weight_index && i < MIN(reading->columns.count, tail->schema->column_count); i++)
        if (tail->weight_index[i] == NOT_KEPT && may_read(scan, names_text(&reading->names, (uint32_t)i)))
            return true;
    return false;
}

tail_detail table_columns_detail(const plan_request *request)
{
    const table_scan *scan = request->scan;
    tail_detail detail = { .column_weights = scan->picks_columns || scan->table.columns || scan->filter,
                           .wants_weight = scan->picks_columns ? wants_weight : NULL,
                           .context = scan };
    for (uint32_t i = 0; i < names_count(&scan->filter_columns); i++)
        if (!table_has_partition_column(request, names_text(&scan->filter_columns, i)))
            detail.wants_statistics = wants_statistics;
    return detail;
}
