#include "split/projection.h"

#include "base/suggest.h"

enum { CONTAINER_BYTES = 4 };

/* The query bound to one file schema. A worker keeps those it has met, the latest first. */
struct projection {
    const schema *schema;
    struct projection *next;
    uint32_t *columns;
    uint32_t count;
    uint32_t types_needed; /* one past the last type id that is weighed */
};

bool projection_needs_column_weights(const query *scan)
{
    return scan->picks_columns;
}

static bool schema_has(const schema *tree, span name, suggestion *nearest)
{
    for (uint32_t column = 0; column < tree->column_count; column++) {
        if (span_is_nocase(name, schema_column_name(tree, column)))
            return true;
        suggest(nearest, schema_column_name(tree, column));
    }
    return false;
}

static bool is_partition_column(const table_facts *table, span name)
{
    span rest = span_of(table->partitions.count ? table->partitions.items[0].name : "");
    for (span level; span_next_item(&rest, "/", &level);)
        if (span_take_nocase(&level, name.data) && span_starts_with(level, "="))
            return true;
    return false;
}

static orcplan_status check_column(const table_facts *table, span name, orcplan_error *error)
{
    suggestion nearest = { .typed = name };
    const schema *last = NULL;
    for (size_t i = 0; i < table->files.count; i++) {
        const tail_facts *tail = table->files.items[i].tail;
        if (!tail || tail->schema == last || tail->schema->column_count == 0) /* as when it is assumed */
            continue;
        last = tail->schema;
        if (schema_has(last, name, &nearest))
            return ORCPLAN_OK;
    }
    if (!last || is_partition_column(table, name))
        return ORCPLAN_OK;
    if (nearest.nearest)
        return FAIL(error, ORCPLAN_EINVAL, "no file has a column \"%s\"; did you mean \"%s\"?", name.data,
                    nearest.nearest);
    return FAIL(error, ORCPLAN_EINVAL, "no file has a column \"%s\"; orcplan inspect lists their columns",
                name.data);
}

orcplan_status projection_check_columns(const table_facts *table, const query *scan, orcplan_error *error)
{
    for (size_t i = 0; i < names_count(&scan->columns); i++)
        TRY(check_column(table, scan->columns.by_id.items[i], error));
    return ORCPLAN_OK;
}

static bool reads_column(const query *scan, const char *file_name)
{
    for (size_t i = 0; i < names_count(&scan->columns); i++)
        if (span_is_nocase(scan->columns.by_id.items[i], file_name))
            return true;
    return !scan->picks_columns;
}

static const struct projection *bind(cutter *worker, const schema *tree)
{
    for (const struct projection *known = worker->projections; known; known = known->next)
        if (known->schema == tree)
            return known;
    struct projection *bound = ARENA_NEW(&worker->scratch, struct projection, 1);
    uint32_t *columns = ARENA_NEW(&worker->scratch, uint32_t, tree->column_count);
    if (!bound || !columns)
        return NULL;
    *bound = (struct projection){ .schema = tree, .next = worker->projections, .columns = columns };
    for (uint32_t column = 0; column < tree->column_count; column++) {
        if (reads_column(worker->rules->query, schema_column_name(tree, column))) {
            columns[bound->count++] = column;
            bound->types_needed = tree->types[tree->columns[column]].end;
        }
    }
    return worker->projections = bound;
}

bool projection_weigh(cutter *worker, const file_facts *file, int64_t *weight)
{
    const tail_facts *tail = file->tail;
    const struct projection *read = bind(worker, tail->schema);
    if (!read)
        return false;
    if (read->types_needed > tail->types_with_statistics)
        cutter_note_failure(worker, file, "its footer lacks statistics for a column that is read");

    column_weight total = { 0 };
    if (read->count == tail->schema->column_count)
        total = tail->total_weight;
    else if (!tail->leaf_bytes)
        worker->outcome.tails_missing++;
    for (uint32_t i = 0; tail->leaf_bytes && read->count < tail->schema->column_count && i < read->count;
         i++) {
        total.leaf_bytes += tail->leaf_bytes[read->columns[i]];
        total.container_values += tail->container_values ? tail->container_values[read->columns[i]] : 0;
    }
    *weight = total.leaf_bytes + tail->bookkeeping_bytes;
    if (worker->rules->config->profile->weighs_containers)
        *weight += total.container_values * CONTAINER_BYTES;
    return true;
}
