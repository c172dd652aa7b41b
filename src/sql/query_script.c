#include "sql/query_script.h"

#include "settings/query_keys.h"
#include "sql/ddl_draft.h"
#include "sql/script.h"
#include "sql/statement.h"

typedef struct script_table {
    table_description listed, own; /* by the catalog; by the script, which wins if it `is_found` */
    bool is_asked;
    bool is_altered, is_dropped; /* so that what the catalog says is out of date */
} script_table;

static script_table *table_named(script_reader *reader, const char *name)
{
    const uint32_t id = names_add(&reader->names, span_of(name));
    if (id == reader->tables.count) {
        script_table *added = ARENA_NEW(&reader->session.memory, script_table, 1);
        return added && ARRAY_PUSH(&reader->tables, added) ? added : NULL;
    }
    return id < reader->tables.count ? reader->tables.items[id] : NULL;
}

static const table_description *describe(void *context, const char *name)
{
    script_reader *reader = context;
    script_table *table = table_named(reader, name);
    if (!table)
        return NULL;
    if (!table->own.is_found && !table->is_asked) {
        table->is_asked = true;
        if (!reader->find(reader->context, name, &table->listed))
            return NULL;
    }
    if (table->is_dropped && table->listed.definition.view_text)
        table->listed = (table_description){ 0 };
    table_description *known = table->own.is_found ? &table->own : &table->listed;
    known->may_have_more |= table->is_altered;
    return known;
}

static const char *current_database(const script_reader *reader)
{
    return reader->session.database ? reader->session.database : reader->database;
}

/* Never NULL, unless the parser has failed. */
static script_table *change_table(script_reader *reader, parser *sql, const char *name)
{
    script_table *table = sql->status == ORCPLAN_OK ? table_named(reader, name) : NULL;
    if (sql->status == ORCPLAN_OK)
        parser_have_memory(sql, table && names_add(&reader->query->written, span_of(name)) != NO_NAME);
    return sql->status == ORCPLAN_OK ? table : NULL;
}

/* The start of a statement that makes a table or a view. */
typedef struct {
    const char *name; /* NULL if it makes neither */
    bool is_view, is_temporary, spares_existing;
} creation;

static creation parse_creation(const script_reader *reader, parser sql)
{
    creation made = { 0 };
    bool is_stored = false;
    const bool alters = parser_accept(&sql, "alter");
    if (!alters && !parser_accept(&sql, "create"))
        return made;
    for (; token_is_one_of(sql.current,
                           "or replace global temporary external transactional managed materialized");
         parser_advance(&sql)) {
        made.is_temporary |= parser_at(&sql, "temporary");
        is_stored |= parser_at(&sql, "materialized");
    }
    if (!token_is_one_of(sql.current, "table view"))
        return made;
    made.is_view = parser_at(&sql, "view") && !is_stored;
    for (parser_advance(&sql); token_is_one_of(sql.current, "if not exists"); parser_advance(&sql))
        made.spares_existing = true;
    const char *name = parse_full_name(&sql, current_database(reader));
    made.name =
        sql.status == ORCPLAN_OK && (!alters || (made.is_view && parser_at(&sql, "as"))) ? name : NULL;
    return made;
}

static bool exists(script_reader *reader, parser *sql, const char *name)
{
    const table_description *known = describe(reader, name);
    const script_table *table = known ? table_named(reader, name) : NULL;
    parser_have_memory(sql, table);
    return table && known->is_found && (known == &table->own || !table->is_dropped);
}

/* A table whose definition is not given, or not understood, is left to the catalog. */
static orcplan_status define(script_reader *reader, parser *sql, creation made, bool has_query,
                             orcplan_error *error)
{
    script_table *table = table_named(reader, made.name);
    if (!table)
        return FAIL_NO_MEMORY(error);
    table_description own = { .is_found = made.is_temporary, .is_temporary = made.is_temporary };
    if (!has_query) {
        orcplan_error refusal;
        ddl_draft draft = { .sql = *sql,
                            .table = { .database = current_database(reader), .name = "", .origin = "" } };
        draft.sql.error = &refusal;
        parse_create(&draft, &reader->defined);
        TRY(draft_close(&draft, &reader->defined, error));
        const ddl_table *read = &reader->defined.tables.items[reader->defined.tables.count - 1];
        if (made.is_view && !read->table.view_text)
            return FAIL(error, ORCPLAN_EINVAL, "%s", read->refusal);
        if (made.is_view || (!read->refusal && !read->doubt))
            own = (table_description){ read->table, current_database(reader), read->location,
                                       .is_found = true, .is_temporary = made.is_temporary };
    }
    table->own = own;
    table->is_dropped = true;
    table->is_altered = !own.definition.columns;
    /* Files that are there already make a table whole, but its partitions are yet to be registered. */
    if (!made.is_view && (!own.location || own.definition.partition_columns))
        change_table(reader, sql, made.name);
    return sql->status == ORCPLAN_ENOMEM ? FAIL_NO_MEMORY(error) : ORCPLAN_OK;
}

/* DROP, ALTER, TRUNCATE, LOAD, MSCK and IMPORT name their table after TABLE or VIEW. */
static void note_change(script_reader *reader, parser *sql)
{
    const token verb = sql->current;
    if (!token_is_one_of(verb, "drop alter truncate load msck import"))
        return;
    parser_advance(sql);
    if (!token_is(verb, "truncate"))
        parser_skip_until(sql, "table view");
    while (token_is_one_of(sql->current, "table view if exists"))
        parser_advance(sql);
    script_table *table = change_table(reader, sql, parse_full_name(sql, current_database(reader)));
    if (!table)
        return;
    const table_description before = table->own;
    const bool renames = parser_accept(sql, "rename") && parser_accept(sql, "to");
    table->is_altered |= token_is(verb, "alter") && token_is_one_of(sql->current, "add change replace") &&
                         !token_is_one_of(parser_peek(sql), "partition if");
    if (renames || token_is(verb, "drop")) {
        table->own = (table_description){ 0 };
        table->is_dropped = true;
    }
    if (renames && (table = change_table(reader, sql, parse_full_name(sql, current_database(reader))))) {
        table->own = before;
        table->is_altered = true;
    }
}

static bool runs_other_tasks(parser sql)
{
    const bool analyzes = parser_at(&sql, "analyze");
    if (!analyzes && !parser_at(&sql, "alter"))
        return false;
    token last = sql.current;
    for (; sql.current.kind != TOKEN_END; parser_advance(&sql))
        last = sql.current;
    return analyzes ? !token_is(last, "noscan") : token_is_one_of(last, "concatenate rebuild");
}

static orcplan_status begin_statement(script_reader *reader, sql_source source, orcplan_error *error)
{
    whole_query *query = reader->query;
    for (size_t i = 0; i < reader->session.settings.count; i++)
        if (!ARRAY_PUSH(&query->settings, reader->session.settings.items[i]))
            return FAIL_NO_MEMORY(error);
    reader->session.settings.count = 0;
    return query_add_statement(query, source.origin, source.first_line) ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
}

static orcplan_status add_unknown(script_reader *reader, sql_source source, vertex_doubt why,
                                  orcplan_error *error)
{
    TRY(begin_statement(reader, source, error));
    query_vertex *vertex = query_add_vertex(reader->query);
    if (!vertex)
        return FAIL_NO_MEMORY(error);
    *vertex = unknown_statement(why);
    return ORCPLAN_OK;
}

static orcplan_status read_query(script_reader *reader, sql_source source, orcplan_error *error)
{
    whole_query *query = reader->query;
    table_scan *session = &reader->session;
    TRY(script_substitute(&session->variables, UNSET_FAILS, &source, &session->memory, error));
    TRY(begin_statement(reader, source, error));
    parser sql = parser_open(source, &query->memory, error);
    sql.takes_patterns = takes_patterns(session);
    if (parser_at(&sql, "explain") && !notes_have(&query->warnings, "explain_counted"))
        notes_add(&query->warnings, "explain_counted",
                  "The EXPLAIN at %s runs no tasks, but its query is counted.",
                  query->statements.items[query->statements.count - 1].origin);
    const size_t first = query->vertices.count;
    parse_whole_statement(&sql, (table_directory){ current_database(reader), describe, reader }, query);
    for (size_t i = first; i < query->vertices.count; i++)
        vertex_doubt_if(query->vertices.items[i], VERTEX_SESSION_DIFFERS, reader->lacks_command);
    if (sql.status != ORCPLAN_OK) {
        query_drop_vertices(query, query->statements.items[query->statements.count - 1].vertex_count);
        query->statements.count--;
    }
    return sql.status;
}

static orcplan_status read_statement(void *context, sql_source source, orcplan_error *error)
{
    script_reader *reader = context;
    table_scan *session = &reader->session;
    TRY(script_substitute(&session->variables, UNSET_STAYS, &source, &session->memory, error));
    parser sql = parser_open(source, &session->memory, NULL);
    const creation made = parse_creation(reader, sql);
    const bool has_query = !made.is_view && !is_housekeeping(sql);
    if (made.name && made.spares_existing && exists(reader, &sql, made.name))
        return ORCPLAN_OK;
    if (has_query) {
        const orcplan_status status = read_query(reader, source, error);
        if (made.name && status != ORCPLAN_ENOMEM)
            TRY(define(reader, &sql, made, true, error));
        return status;
    }
    if (made.name)
        return define(reader, &sql, made, false, error);
    if (runs_other_tasks(sql))
        TRY(add_unknown(reader, source, VERTEX_STATEMENT_FOREIGN, error));
    if (changes_unnamed_tables(sql) && names_add(&reader->query->written, span_of(ANY_TABLE)) == NO_NAME)
        return FAIL_NO_MEMORY(error);
    note_change(reader, &sql);
    return sql.status == ORCPLAN_ENOMEM ? FAIL_NO_MEMORY(error) : ORCPLAN_OK;
}

/* A USE, a `source`, or a `set` of a key that counts. */
static bool shapes_session(sql_source source)
{
    span rest = span_skip(source.text, source.start), key, value;
    const span verb = span_next_word(&rest);
    if (!span_is_nocase(verb, "set"))
        return span_is_nocase(verb, "use") || span_is_nocase(verb, "source") || span_starts_with(verb, "!");
    span_cut(rest, "=", &key, &value);
    key = span_trim(key);
    span_take(&key, "hiveconf:");
    return is_query_setting(key);
}

static orcplan_status excuse(void *context, sql_source source, orcplan_error *error)
{
    script_reader *reader = context;
    whole_query *query = reader->query;
    reader->lacks_command |= shapes_session(source);
    TRY(add_unknown(reader, source, VERTEX_STATEMENT_UNREAD, error));
    /* The problem's own place names the file already, and it is shown on one line. */
    span message = span_of(error->message), rest = message;
    if (span_take(&rest, source.origin) && span_take(&rest, ": "))
        message = rest;
    notes_add_problem(&query->problems, query->statements.items[query->statements.count - 1].origin,
                      "statement_unreadable", "%.*s", (int)strcspn(message.data, "\n"), message.data);
    return notes_status(&query->problems, error);
}

orcplan_status read_script(script_reader *reader, span script, const char *origin, orcplan_error *error)
{
    table_scan *session = &reader->session;
    map_free(&session->variables);
    session->variables = (text_map){ 0 };
    session->database = NULL;
    reader->lacks_command = false;
    session->settings.count = 0;
    for (size_t i = 0; i < reader->tables.count; i++)
        if (reader->tables.items[i]->own.is_temporary)
            reader->tables.items[i]->own = (table_description){ 0 };
    if (!map_merge(&session->variables, reader->variables) ||
        !ARRAY_PUSH(&session->settings, (set_line){ 0 }))
        return FAIL_NO_MEMORY(error);
    return script_walk_all(session, script, origin, read_statement, excuse, reader, error);
}

void script_reader_free(script_reader *reader)
{
    scan_free(&reader->session);
    names_free(&reader->names);
    ARRAY_FREE(&reader->tables);
    ddl_tables_free(&reader->defined);
}
