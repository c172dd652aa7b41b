#include "sql/query.h"

query_statement *query_add_statement(whole_query *query, const char *origin, size_t line)
{
    const query_statement added = { .origin = arena_printf(&query->memory, "%s:%zu", origin, line),
                                    .setting_count = query->settings.count,
                                    .first_vertex = query->vertices.count };
    return added.origin && ARRAY_PUSH(&query->statements, added)
               ? &query->statements.items[query->statements.count - 1]
               : NULL;
}

query_vertex *query_add_vertex(whole_query *query)
{
    query_vertex *added = ARENA_NEW(&query->memory, query_vertex, 1);
    if (!added || !ARRAY_PUSH(&query->vertices, added))
        return NULL;
    query->statements.items[query->statements.count - 1].vertex_count++;
    return added;
}

query_vertex unknown_statement(vertex_doubt why)
{
    return (query_vertex){ .name = "statement", .doubts = VERTEX_BIT(why) };
}

static void drop_from(whole_query *query, size_t first)
{
    while (query->vertices.count > first) {
        map_input *input = &query->vertices.items[--query->vertices.count]->input;
        scan_free(&input->scan);
        names_free(&input->pruned_columns);
        ARRAY_FREE(&input->partitions);
    }
}

void query_drop_vertices(whole_query *query, size_t count)
{
    drop_from(query, query->vertices.count - count);
    query->statements.items[query->statements.count - 1].vertex_count -= count;
}

void query_free(whole_query *query)
{
    drop_from(query, 0);
    ARRAY_FREE(&query->statements);
    ARRAY_FREE(&query->vertices);
    ARRAY_FREE(&query->settings);
    names_free(&query->written);
    notes_free(&query->problems);
    notes_free(&query->warnings);
    arena_free(&query->memory);
}
