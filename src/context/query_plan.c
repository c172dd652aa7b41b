/* Counts the vertices of a query whose tables have been read. */
#include "base/util.h"
#include "context/query_input.h"
#include "explain/plan.h"
#include "explain/vertex.h"

static void add_to_total(query_total *all, const query_vertex *vertex, const vertex_count *counted)
{
    task_total *total = vertex->is_reducer ? &all->reducers : &all->mappers;
    const mapper_count *count = &counted->count;
    total->accuracy = MAX(total->accuracy, count->accuracy);
    if (count_is_unknown(counted)) {
        total->unknown++;
        return;
    }
    total->tasks = saturating_add(total->tasks, count->mappers);
    total->least = saturating_add(total->least, count->mappers_min);
    total->most = saturating_add(total->most, count->mappers_max);
}

static orcplan_status plan_map_vertex(planned_vertex *planned, unsigned extras, orcplan_error *error)
{
    const query_vertex *vertex = planned->vertex;
    if (!planned->request.table)
        return count_map_vertex(vertex, NULL, &planned->counted, error);
    plan built;
    planned->config = vertex_config(vertex, planned->settings->config, &planned->settings->query);
    orcplan_status status = plan_build(&planned->request, &built, error);
    if (status == ORCPLAN_OK)
        status = explain_plan(&built, extras, error);
    if (status == ORCPLAN_OK) {
        status = count_map_vertex(vertex, &built, &planned->counted, error);
        planned->keys_used = built.keys_used;
        built.count = (mapper_count){ 0 }; /* its notes have moved */
    }
    plan_free(&built);
    return status;
}

/* The bytes that the mappers of a reducer's job read, or -1. They come right before it. */
static int64_t job_bytes(const query_input *input, const planned_vertex *reducer)
{
    int64_t bytes = 0;
    for (const planned_vertex *at = reducer;
         at > input->vertices.items && at[-1].vertex->dag == reducer->vertex->dag; at--) {
        if (count_is_unknown(&at[-1].counted))
            return -1;
        bytes = saturating_add(bytes, at[-1].counted.count.bytes);
    }
    return bytes;
}

static orcplan_status plan_vertex(query_input *input, planned_vertex *planned, orcplan_error *error)
{
    query_vertex *vertex = planned->vertex;
    orcplan_status status = ORCPLAN_OK;
    if (vertex->is_reducer)
        count_reduce_vertex(vertex, &planned->settings->query,
                            vertex->is_mapreduce ? job_bytes(input, planned) : 0, &planned->counted);
    else
        status = plan_map_vertex(planned, vertex->input.scan.has_statement ? EXPLAIN_QUERY : 0, error);
    if (status == ORCPLAN_ENOMEM)
        return status;
    if (status != ORCPLAN_OK) {
        notes_add_problem(&input->query.problems, input->query.statements.items[planned->statement].origin,
                          "not_planned", "%s: %s", vertex->name, error->message);
        vertex_doubt_if(vertex, VERTEX_NOT_PLANNED, true);
        planned->request.table = NULL;
        count_free(&planned->counted.count);
        planned->counted = (vertex_count){ 0 };
        TRY(count_map_vertex(vertex, NULL, &planned->counted, error));
    }
    return explain_vertex(vertex, &planned->settings->query, &planned->counted, error);
}

orcplan_status query_input_plan(query_input *input, orcplan_error *error)
{
    for (size_t i = 0; i < input->vertices.count; i++) {
        planned_vertex *planned = &input->vertices.items[i];
        TRY(plan_vertex(input, planned, error));
        add_to_total(&input->total, planned->vertex, &planned->counted);
    }
    notes_append(&input->query.warnings, &input->session.warnings);
    TRY(notes_status(&input->query.warnings, error));
    return notes_status(&input->query.problems, error);
}

size_t vertex_settings(const planned_vertex *planned, named_setting out[MOST_SETTINGS_USED])
{
    const settings *conf = &planned->settings->conf;
    const query_vertex *vertex = planned->vertex;
    size_t count = 0;
    for (setting_key key = 0; key < KEY_COUNT; key++)
        if (planned->keys_used & KEY_BIT(key))
            out[count++] = (named_setting){ key_name(key), settings_get(conf, key) };
    for (query_key key = 0; key <= KEY_SMB_WAVES; key++) {
        const setting_value given = conf->query_values[key],
                            stock = { .text = query_key_default(key), .origin = "default" };
        if (key == KEY_SMB_WAVES ? vertex->input.reading == READS_SORTED_BUCKETS : vertex->is_reducer)
            out[count++] = (named_setting){ query_key_name(key), given.text ? given : stock };
    }
    return count;
}

int32_t query_slots(const query_input *input)
{
    return input->vertices.count ? input->vertices.items[0].settings->config.slots
                                 : settings_slots(&input->session);
}
