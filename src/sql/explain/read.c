#include "sql/explain/read.h"

#include "base/util.h"
#include "settings/query_keys.h"
#include "sql/explain/marks.h"
#include "sql/explain/stages.h"

typedef enum { FORM_NONE, FORM_TEXT, FORM_JSON, FORM_DRAWING } plan_form;

/* What is within the cell, if the line is one of Beeline's rows. `*is_quoted` says that its quotes are
 * doubled. */
static span cell_of(span line, bool *is_quoted)
{
    const span bare = span_trim(line);
    const int edge = bare.size > 1 && bare.data[0] == bare.data[bare.size - 1] ? bare.data[0] : 0;
    /* A line of indented JSON may look quoted too. */
    *is_quoted = edge == '"' && bare.data == line.data;
    if (edge == '|')
        return (span){ bare.data + 1 + (bare.size > 2 && bare.data[1] == ' '),
                       bare.size - 2 - (bare.size > 2 && bare.data[1] == ' ') };
    if (*is_quoted || (edge == '\'' && bare.data == line.data))
        return (span){ bare.data + 1, bare.size - 2 };
    if (!span_take(&line, "Explain  "))
        span_take(&line, "set  ");
    return line;
}

/* Takes the text out of Beeline's cells, and makes no-break spaces plain. Line numbers stay. */
static span unbox(char *text, size_t size)
{
    char *out = text;
    for (span rest = { text, size }, line; rest.size;) {
        const bool has_end = span_cut(rest, "\n", &line, &rest);
        bool is_quoted;
        line = cell_of(line, &is_quoted);
        if (!is_quoted && !memchr(line.data, '\xC2', line.size)) {
            memmove(out, line.data, line.size);
            out += line.size;
            line.size = 0;
        }
        while (line.size) {
            const bool is_space = span_starts_with(line, "\u00A0"),
                       is_pair = is_space || (is_quoted && span_starts_with(line, "\"\""));
            *out++ = (char)(is_space ? ' ' : line.data[0]);
            line = span_skip(line, 1 + is_pair);
        }
        if (has_end)
            *out++ = '\n';
    }
    return (span){ text, (size_t)(out - text) };
}

/* The form of the plan that starts on this line. `rest` follows it. */
static plan_form form_at(span line, span rest)
{
    line = span_trim(line);
    if (span_is(line, "STAGE DEPENDENCIES:"))
        return FORM_TEXT;
    if (span_starts_with(line, "Plan optimized by CBO") ||
        span_starts_with(line, "Plan not optimized by CBO") ||
        span_is(line, "Vertex dependency in root stage"))
        return FORM_DRAWING;
    const span first_key = span_trim(span_is(line, "{") ? (span){ rest.data, MIN(rest.size, 80) }
                                                        : span_skip(line, line.size > 0));
    static const char *const keys[] = { "\"STAGE ", "\"CBOPlan\"", "\"cboInfo\"", "\"optimizedSQL\"",
                                        "\"PLAN VECTORIZATION\"" };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (span_starts_with(line, "{") && span_starts_with(first_key, keys[i]))
            return FORM_JSON;
    return FORM_NONE;
}

static bool is_refusal(span line)
{
    return span_starts_with(line, "FAILED: ") || span_starts_with(line, "Error: Error while ");
}

/* Leaves what follows the prefix. */
static bool take_mark(span *line)
{
    *line = span_trim(*line);
    if (!span_ends_with(*line, " is undefined") || !span_take(line, MARK_PREFIX))
        return false;
    *line = span_before(*line, " ");
    return true;
}

bool holds_plans(span text)
{
    for (span line; text.size;) {
        bool is_quoted;
        span_cut(text, "\n", &line, &text);
        line = cell_of(line, &is_quoted);
        const span bare = span_trim(line);
        if (form_at(line, text) != FORM_NONE || is_refusal(line) ||
            (is_quoted && span_starts_with(bare, "{\"\"")) || span_starts_with(bare, "{\"input_") ||
            span_is(bare, "STAGE PLANS:") || span_starts_with(bare, "STAGE\u00A0") || take_mark(&line))
            return true;
    }
    return false;
}

typedef struct {
    whole_query *query;
    const char *origin;
    plan_form form; /* of the plan that is open */
    const char *start;
    size_t line;
    bool has_stages;       /* a drawing's heading is over */
    const char *announced; /* the place in a script of the statement whose plan is due */
    bool is_stale, awaits_end;
    orcplan_error *error;
} plan_reader;

static orcplan_status add_problem(plan_reader *reader, const char *code, span message)
{
    whole_query *query = reader->query;
    query_vertex *unknown = query_add_vertex(query);
    if (!unknown)
        return FAIL_NO_MEMORY(reader->error);
    *unknown = unknown_statement(VERTEX_STATEMENT_UNREAD);
    notes_add_problem(&query->problems, query->statements.items[query->statements.count - 1].origin, code,
                      "%.*s", SPAN_ARGS(message));
    return notes_status(&query->problems, reader->error);
}

static orcplan_status open_plan(plan_reader *reader, plan_form form, const char *start)
{
    query_statement *statement = query_add_statement(reader->query, reader->origin, reader->line);
    if (!statement)
        return FAIL_NO_MEMORY(reader->error);
    statement->is_plan = true;
    statement->origin = reader->announced ? reader->announced : statement->origin;
    reader->announced = NULL;
    reader->form = form;
    reader->start = start;
    reader->has_stages = false;
    return ORCPLAN_OK;
}

static orcplan_status close_plan(plan_reader *reader, const char *end)
{
    static orcplan_status (*const readers[])(outline_tree *, span,
                                             orcplan_error *) = { [FORM_TEXT] = outline_read_text,
                                                                  [FORM_JSON] = outline_read_json,
                                                                  [FORM_DRAWING] = outline_read_drawing };
    if (reader->form == FORM_NONE)
        return ORCPLAN_OK;
    whole_query *query = reader->query;
    outline_tree tree = { 0 };
    orcplan_status status =
        readers[reader->form](&tree, (span){ reader->start, (size_t)(end - reader->start) }, reader->error);
    if (status == ORCPLAN_OK)
        status = read_stages(&tree, query, reader->error);
    arena_free(&tree.memory);
    reader->form = FORM_NONE;
    const query_statement *statement = &query->statements.items[query->statements.count - 1];
    for (size_t i = statement->first_vertex; i < query->vertices.count; i++)
        vertex_doubt_if(query->vertices.items[i], VERTEX_SESSION_DIFFERS, reader->is_stale);
    if (status == ORCPLAN_OK || status == ORCPLAN_ENOMEM)
        return status;
    query_drop_vertices(query, statement->vertex_count);
    return add_problem(reader, "bad_plan", span_of(reader->error->message));
}

static orcplan_status add_planless(plan_reader *reader, const char *end, const char *code, span message)
{
    TRY(close_plan(reader, end));
    TRY(open_plan(reader, FORM_NONE, NULL));
    return add_problem(reader, code, message);
}

static orcplan_status read_mark(plan_reader *reader, const char *start, span mark)
{
    whole_query *query = reader->query;
    TRY(close_plan(reader, start));
    if (reader->announced)
        TRY(add_planless(reader, start, "hive_refused",
                         span_of("Hive gave no plan; Beeline's standard error says why")));
    reader->awaits_end = !span_is(mark, MARK_END);
    reader->is_stale = span_take(&mark, MARK_STALE);
    const bool is_omitted = span_take(&mark, MARK_OMITTED);
    if (span_take(&mark, MARK_CHANGED))
        return names_add(&query->written, mark) == NO_NAME ? FAIL_NO_MEMORY(reader->error) : ORCPLAN_OK;
    if ((reader->is_stale || is_omitted || span_take(&mark, MARK_EXPLAIN)) &&
        !(reader->announced = arena_strndup(&query->memory, mark.data, mark.size)))
        return FAIL_NO_MEMORY(reader->error);
    return is_omitted ? add_planless(reader, start, "statement_omitted",
                                     span_of("it could not be sent to Hive to explain"))
                      : ORCPLAN_OK;
}

/* What `set KEY;` prints. */
static orcplan_status read_setting(plan_reader *reader, span line)
{
    whole_query *query = reader->query;
    span key, value = span_of("");
    const bool is_command = span_take_nocase(&line, "set ");
    const bool is_undefined = span_ends_with(line, " is undefined");
    if (!span_cut(line, is_undefined ? " " : "=", &key, &value) || !is_query_setting(key = span_trim(key)))
        return ORCPLAN_OK;
    value = span_trim(is_command ? span_before(value, ";") : value);
    const set_line added = { arena_strndup(&query->memory, key.data, key.size),
                             is_undefined ? NULL : arena_strndup(&query->memory, value.data, value.size),
                             arena_printf(&query->memory, "%s:%zu", reader->origin, reader->line) };
    return added.key && (added.value || is_undefined) && added.origin && ARRAY_PUSH(&query->settings, added)
               ? ORCPLAN_OK
               : FAIL_NO_MEMORY(reader->error);
}

static orcplan_status read_line(plan_reader *reader, span line, span rest)
{
    if (reader->form == FORM_JSON) /* one that is indented, and so ends at the margin */
        return span_starts_with(line, "}") ? close_plan(reader, line.data + 1) : ORCPLAN_OK;
    const plan_form form = form_at(line, rest);
    const span bare = span_trim(line);
    if (reader->form == FORM_DRAWING && form == FORM_DRAWING && !reader->has_stages)
        return ORCPLAN_OK;
    reader->has_stages |= span_starts_with(bare, "Stage-");
    if (form != FORM_NONE) {
        TRY(close_plan(reader, line.data));
        TRY(open_plan(reader, form, line.data));
        return form == FORM_JSON && bare.size > 1 ? close_plan(reader, line.data + line.size) : ORCPLAN_OK;
    }
    if (is_refusal(line))
        return add_planless(reader, line.data, "hive_refused", (span){ bare.data, MIN(bare.size, 400) });
    span mark = line;
    if (take_mark(&mark))
        return read_mark(reader, line.data, mark);
    return indent_of(line) == 0 ? read_setting(reader, bare) : ORCPLAN_OK;
}

orcplan_status read_plans(whole_query *query, char *text, size_t size, const char *origin,
                          orcplan_error *error)
{
    plan_reader reader = { .query = query, .origin = origin, .error = error };
    const size_t before = query->statements.count;
    span rest = unbox(text, size);
    const char *end = rest.data + rest.size;
    for (span line; rest.size;) {
        span_cut(rest, "\n", &line, &rest);
        reader.line++;
        TRY(read_line(&reader, line, rest));
    }
    TRY(close_plan(&reader, end));
    if (reader.awaits_end)
        TRY(add_planless(&reader, end, "output_cut_short",
                         span_of("Beeline stopped before the end of the script; with -f, give it --force")));
    if (query->statements.count == before)
        return FAIL(
            error, ORCPLAN_ECORRUPT,
            "%s: has no whole plan, from STAGE DEPENDENCIES on; give all that EXPLAIN EXTENDED prints",
            origin);
    return ORCPLAN_OK;
}
