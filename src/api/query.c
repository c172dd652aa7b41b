#include "api/shared.h"
#include "context/query_input.h"

typedef struct {
    orcplan_vertex shown; /* first, so that the caller's pointer leads to the notes */
    exported_notes notes;
} exported_vertex;

struct orcplan_query {
    query_input input;
    enum { QUERY_UNPLANNED, QUERY_FAILED, QUERY_PLANNED } state;
    orcplan_total total;
    exported_vertex *vertices;
    exported_notes notes;
    arena memory;
};

static const option_group groups[] = { QUERY_OPTION_GROUPS(0), { 0 } };

orcplan_status orcplan_query_new(orcplan_query **out, orcplan_error *error)
{
    *out = calloc(1, sizeof **out);
    return *out ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
}

orcplan_status orcplan_query_set(orcplan_query *query, const char *option, const char *value,
                                 orcplan_error *error)
{
    if (query->state != QUERY_UNPLANNED)
        return FAIL(error, ORCPLAN_EINVAL, "a query's options must be set before it is planned");
    return set_option(groups, &query->input, "a query", option, value, &query->memory, error);
}

static bool export_vertex(orcplan_query *query, const planned_vertex *planned, exported_vertex *out)
{
    const query_vertex *vertex = planned->vertex;
    const mapper_count *count = &planned->counted.count;
    const bool is_unknown = count_is_unknown(&planned->counted);
    out->shown = (orcplan_vertex){ .statement = planned->statement + 1,
                                   .source = query->input.query.statements.items[planned->statement].origin,
                                   .dag = vertex->dag,
                                   .name = vertex->name,
                                   .table = vertex->input.table,
                                   .is_reducer = vertex->is_reducer,
                                   .tasks = is_unknown ? -1 : count->mappers,
                                   .tasks_min = is_unknown ? -1 : count->mappers_min,
                                   .tasks_max = is_unknown ? -1 : count->mappers_max,
                                   .accuracy = export_accuracy(count->accuracy) };
    return export_notes(&out->notes, count, &(notes){ 0 }, &query->memory);
}

static bool export_query(orcplan_query *query)
{
    const query_input *input = &query->input;
    const task_total *mappers = &input->total.mappers, *reducers = &input->total.reducers;
    query->total = (orcplan_total){ .mappers = mappers->tasks,
                                    .mappers_min = mappers->least,
                                    .mappers_max = mappers->most,
                                    .reducers = reducers->tasks,
                                    .accuracy = export_accuracy(mappers->accuracy),
                                    .unknown_vertices = mappers->unknown + reducers->unknown };
    query->vertices = ARENA_NEW(&query->memory, exported_vertex, input->vertices.count);
    bool has_room = query->vertices != NULL;
    for (size_t i = 0; i < input->vertices.count && has_room; i++)
        has_room = export_vertex(query, &input->vertices.items[i], &query->vertices[i]);
    return has_room && export_notes(&query->notes, &(mapper_count){ .warnings = input->query.warnings },
                                    &input->query.problems, &query->memory);
}

orcplan_status orcplan_query_plan(orcplan_query *query, const char *name, const char *text,
                                  const orcplan_settings *conf, orcplan_error *error)
{
    if (query->state != QUERY_UNPLANNED || !name)
        return FAIL(error, ORCPLAN_EINVAL, "a query is planned once, and needs a name for its text");
    USE_C_LOCALE();
    query->state = QUERY_FAILED;
    const query_source source = { arena_strdup(&query->memory, name), text ? span_of(text) : (span){ 0 } };
    if (!source.origin)
        return FAIL_NO_MEMORY(error);
    if (conf)
        TRY(settings_overlay(&query->input.context.conf, &conf->conf, error));
    TRY(query_input_read(&query->input, &source, 1, TAILS_NEEDED, ERROR_OR_SPARE(error)));
    TRY(query_input_plan(&query->input, ERROR_OR_SPARE(error)));
    if (!export_query(query))
        return FAIL_NO_MEMORY(error);
    query->state = QUERY_PLANNED;
    return ORCPLAN_OK;
}

void orcplan_query_free(orcplan_query *query)
{
    if (!query)
        return;
    query_input_free(&query->input);
    arena_free(&query->memory);
    free(query);
}

const orcplan_total *orcplan_query_total(const orcplan_query *query)
{
    return query->state == QUERY_PLANNED ? &query->total : NULL;
}

const orcplan_vertex *orcplan_query_vertex(const orcplan_query *query, size_t index)
{
    return query->state == QUERY_PLANNED && index < query->input.vertices.count
               ? &query->vertices[index].shown
               : NULL;
}

const orcplan_note *orcplan_query_note(const orcplan_query *query, const orcplan_vertex *vertex,
                                       orcplan_note_kind kind, size_t index)
{
    const exported_notes *all = vertex ? &((const exported_vertex *)vertex)->notes : &query->notes;
    return query->state == QUERY_PLANNED ? exported_note(all, kind, index) : NULL;
}
