#include "context/query_input.h"

#include "base/lines.h"
#include "base/util.h"
#include "context/query_scripts.h"
#include "context/query_tables.h"
#include "plan/script_vertex.h"
#include "sql/explain/read.h"

const option_spec query_input_option_specs[] = {
    { "surviving", "TABLE:EXPR",
      "The partitions that dynamic pruning leaves of a table, an alias or a vertex. Repeats.", option_texts,
      offsetof(query_input, survivors) },
    { 0 },
};

/* A plan in JSON is one line, which can be longer than lines_next() gives at once. */
orcplan_status query_source_load(query_source source, text_buffer *text, orcplan_error *error)
{
    enum { LIMIT_BYTES = 1 << 30 };
    if (source.text.data)
        return text_append(text, source.text) ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
    line_reader *lines;
    TRY(lines_open(&lines, source.origin, LINES_LENIENT, error));
    orcplan_status status = text_append(text, span_of("")) ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
    for (span line; status == ORCPLAN_OK && lines_next(lines, &line);) {
        if (text->count + line.size > LIMIT_BYTES)
            status = FAIL(error, ORCPLAN_EINVAL, "more than 1 GiB of plans or SQL");
        else if (memchr(line.data, 0, line.size))
            status = FAIL(error, ORCPLAN_ECORRUPT, "is not UTF-8 text");
        else if (!text_append(text, line) || (!lines_is_unended(lines) && !text_append(text, span_of("\n"))))
            status = FAIL_NO_MEMORY(error);
    }
    return lines_close(lines, status, error);
}

static orcplan_status read_source(query_input *input, query_source source, orcplan_error *error)
{
    text_buffer text = { 0 };
    orcplan_status status = query_source_load(source, &text, error);
    if (status == ORCPLAN_OK && holds_plans((span){ text.items, text.count }))
        status = read_plans(&input->query, text.items, text.count, source.origin, error);
    else if (status == ORCPLAN_OK)
        status = query_keep_script(input, (query_source){ source.origin, { text.items, text.count } }, error);
    ARRAY_FREE(&text);
    return status;
}

static setting_value *value_of(settings *conf, const char *key)
{
    const setting_key ours = key_find(span_of(key));
    const query_key other = query_key_find(span_of(key));
    return ours != KEY_COUNT          ? &conf->values[ours]
           : other != QUERY_KEY_COUNT ? &conf->query_values[other]
                                      : NULL;
}

/* A script's line beats every option, as in Hive. What a session printed yields to --set, for asking what if.
 */
static orcplan_status apply_line(query_input *input, const set_line *line, bool is_printed,
                                 orcplan_error *error)
{
    settings *session = &input->session, *given = &input->context.conf;
    if (!line->key) {
        memcpy(session->values, given->values, sizeof session->values);
        memcpy(session->query_values, given->query_values, sizeof session->query_values);
        return ORCPLAN_OK;
    }
    setting_value *value = value_of(session, line->key);
    if (is_printed && value && value->text && span_starts_with(span_of(value->origin), "--"))
        return ORCPLAN_OK;
    if (line->value)
        return settings_set(session, span_of(line->key), span_of(line->value), line->origin, error);
    /* A session does not show what tez-site.xml sets, though Tez will apply it. */
    const bool is_hidden = is_printed && span_starts_with(span_of(line->key), "tez.");
    if (value)
        *value = is_printed && !is_hidden ? (setting_value){ 0 } : *value_of(given, line->key);
    const char *engine = session->values[KEY_ENGINE].text;
    if (is_hidden &&
        (value == &session->values[KEY_GROUPING_MIN] || value == &session->values[KEY_GROUPING_MAX]) &&
        !given->files.count && !(engine && strcmp(engine, "mr") == 0) &&
        !notes_have(&session->warnings, "tez_site_unseen"))
        notes_add(&session->warnings, "tez_site_unseen",
                  "Hive does not print what tez-site.xml sets, so %s is taken to be Tez's default. --conf "
                  "gives that file.",
                  line->key);
    return ORCPLAN_OK;
}

static orcplan_status resolve_session(query_input *input, const statement_settings **out,
                                      orcplan_error *error)
{
    statement_settings *resolved = ARENA_NEW(&input->memory, statement_settings, 1);
    if (!resolved)
        return FAIL_NO_MEMORY(error);
    *out = resolved;
    const settings *session = &input->session;
    resolved->conf.profile = session->profile;
    memcpy(resolved->conf.values, session->values, sizeof session->values);
    memcpy(resolved->conf.query_values, session->query_values, sizeof session->query_values);
    for (query_key key = 0; key < QUERY_KEY_COUNT; key++) {
        if (query_key_apply(key, session->query_values[key].text, &resolved->query, error) != ORCPLAN_OK) {
            error_prefix(error, "%s: ", session->query_values[key].origin);
            return ORCPLAN_EINVAL;
        }
    }
    TRY(settings_resolve(session, &resolved->config, error));
    resolved->config.slots_assumed &= !input->varies_slots;
    return ORCPLAN_OK;
}

/* `current` is NULL if its settings were refused. It is then one unknown vertex, and has none yet. */
static orcplan_status list_statement(query_input *input, size_t index, const statement_settings *current,
                                     const orcplan_error *refusal, orcplan_error *error)
{
    whole_query *query = &input->query;
    const query_statement *statement = &query->statements.items[index];
    if (!current) {
        query_vertex *unknown = ARENA_NEW(&input->memory, query_vertex, 1);
        if (!unknown ||
            !ARRAY_PUSH(&input->vertices, (planned_vertex){ .vertex = unknown, .statement = index }))
            return FAIL_NO_MEMORY(error);
        *unknown = unknown_statement(VERTEX_STATEMENT_UNREAD);
        notes_add_problem(&query->problems, statement->origin, "setting_refused", "%s", refusal->message);
        return notes_status(&query->problems, error);
    }
    for (size_t i = 0; i < statement->vertex_count; i++) {
        query_vertex *vertex = query->vertices.items[statement->first_vertex + i];
        if ((statement->is_plan || settle_script_vertex(vertex, &current->config, &current->query)) &&
            !ARRAY_PUSH(&input->vertices, (planned_vertex){ vertex, index, .settings = current }))
            return FAIL_NO_MEMORY(error);
    }
    return ORCPLAN_OK;
}

/* Settings that are refused end the run only if those of every statement are. */
static orcplan_status list_vertices(query_input *input, orcplan_error *error)
{
    const whole_query *query = &input->query;
    const statement_settings *current = NULL, *accepted = NULL;
    orcplan_error refusal = { "" };
    TRY(settings_overlay(&input->session, &input->context.conf, error));
    for (size_t i = 0, applied = 0; i < query->statements.count; i++) {
        const query_statement *statement = &query->statements.items[i];
        const bool is_stale = i == 0 || applied < statement->setting_count;
        for (; applied < statement->setting_count; applied++)
            TRY(apply_line(input, &query->settings.items[applied], statement->is_plan, error));
        const orcplan_status status = is_stale ? resolve_session(input, &current, &refusal) : ORCPLAN_OK;
        if (status == ORCPLAN_ENOMEM)
            return FAIL_NO_MEMORY(error);
        current = status == ORCPLAN_OK ? current : NULL;
        accepted = accepted ? accepted : current;
        TRY(list_statement(input, i, current, &refusal, error));
    }
    if (!accepted && query->statements.count)
        return FAIL(error, ORCPLAN_EINVAL, "%s", refusal.message);
    for (size_t i = 0; i < input->vertices.count; i++)
        if (!input->vertices.items[i].settings)
            input->vertices.items[i].settings = accepted;
    return ORCPLAN_OK;
}

static bool is_called(const query_vertex *vertex, span name)
{
    const char *table = vertex->input.table, *dot = table ? strchr(table, '.') : NULL;
    const char *const names[] = { vertex->name, vertex->input.alias, table, dot ? dot + 1 : NULL };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && span_is_nocase(name, names[i]))
            return true;
    return false;
}

static orcplan_status narrow_to_survivors(query_vertex *vertex, span condition, orcplan_error *error)
{
    table_scan *scan = &vertex->input.scan, alone = { 0 };
    orcplan_status status = scan_add_filter(&alone, condition, "--surviving", error);
    for (uint32_t i = 0; status == ORCPLAN_OK && i < names_count(&alone.filter_columns); i++)
        if (scan->table.partition_columns &&
            !definition_find(scan->table.partition_columns, names_text(&alone.filter_columns, i)))
            status = FAIL(error, ORCPLAN_EINVAL, "--surviving: %s is not a partition column of %s",
                          names_text(&alone.filter_columns, i), vertex->input.table);
    scan_free(&alone);
    TRY(status);
    vertex->doubts &= ~(VERTEX_BIT(VERTEX_PRUNED_DYNAMICALLY) | VERTEX_BIT(VERTEX_MAY_BE_PRUNED));
    vertex_doubt_if(vertex, VERTEX_SURVIVORS_GIVEN, true);
    return scan_add_filter(scan, condition, "--surviving", error);
}

static orcplan_status apply_survivors(query_input *input, const char *option, orcplan_error *error)
{
    const uint32_t prunable = VERTEX_BIT(VERTEX_PRUNED_DYNAMICALLY) | VERTEX_BIT(VERTEX_MAY_BE_PRUNED) |
                              VERTEX_BIT(VERTEX_SURVIVORS_GIVEN);
    span name, condition;
    if (!span_cut(span_of(option), ":", &name, &condition))
        return FAIL(error, ORCPLAN_EINVAL,
                    "--surviving takes TABLE:EXPR, such as \"sales:dt >= '2024-01-01'\"");
    size_t matches = 0;
    for (size_t i = 0; i < input->vertices.count; i++) {
        query_vertex *vertex = input->vertices.items[i].vertex;
        if (vertex->doubts & prunable && is_called(vertex, span_trim(name))) {
            TRY(narrow_to_survivors(vertex, condition, error));
            matches++;
        }
    }
    return matches ? ORCPLAN_OK
                   : FAIL(error, ORCPLAN_EINVAL, "--surviving: no scan of %.*s is pruned dynamically",
                          SPAN_ARGS(name));
}

static orcplan_status open_context(query_input *input, orcplan_error *error)
{
    for (size_t i = 0; i < input->variables.settings.count; i++) {
        const set_line *line = &input->variables.settings.items[i];
        TRY(settings_set(&input->context.conf, span_of(line->key), span_of(line->value), line->origin,
                         error));
    }
    input->context.variables = &input->variables.variables;
    TRY(query_preview_scripts(input, error));
    return query_list_locations(input, &input->locations)
               ? context_open(&input->context, &input->locations, error)
               : FAIL_NO_MEMORY(error);
}

orcplan_status query_input_read(query_input *input, const query_source *sources, size_t count,
                                tail_policy tails, orcplan_error *error)
{
    const whole_query *query = &input->query;
    for (size_t i = 0; i < count; i++)
        TRY(read_source(input, sources[i], error));
    TRY(open_context(input, error));
    TRY(query_read_scripts(input, error));
    if (query->problems.list.count >= query->statements.count) {
        const note *first = query->problems.list.items;
        return first ? FAIL(error, ORCPLAN_ECORRUPT, "%s: %s", first->path, first->message)
                     : FAIL(error, ORCPLAN_ECORRUPT, "%s: has no query", sources[0].origin);
    }
    TRY(list_vertices(input, error));
    for (size_t i = 0; i < input->survivors.count; i++)
        TRY(apply_survivors(input, input->survivors.items[i], error));
    TRY(query_read_tables(input, tails, error));
    return query_guess_readings(input, error);
}

void query_input_free(query_input *input)
{
    for (size_t i = 0; i < input->vertices.count; i++)
        count_free(&input->vertices.items[i].counted.count);
    for (size_t i = 0; i < input->subsets.count; i++)
        names_free(input->subsets.items[i]);
    context_close(&input->context);
    ARRAY_FREE(&input->vertices);
    ARRAY_FREE(&input->subsets);
    ARRAY_FREE(&input->survivors);
    ARRAY_FREE(&input->locations);
    query_free(&input->query);
    ARRAY_FREE(&input->scripts);
    script_reader_free(&input->reader);
    scan_free(&input->variables);
    settings_free(&input->session);
    arena_free(&input->memory);
}
