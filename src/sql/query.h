/* Statements as the vertices that they will run, whether read from Hive's plan or from SQL alone. */
#pragma once

#include "base/notes.h"
#include "sql/table_scan.h"
#include "table/location.h"

/* What a vertex's count rests on, beside its table's files. explain/vertex.c has the words. */
typedef enum {
    /* Its tasks are unknown. */
    VERTEX_EARLIER_OUTPUT,
    VERTEX_TABLE_UNNAMED,
    VERTEX_FORMAT_FOREIGN,
    VERTEX_NOT_PLANNED,
    VERTEX_SIZE_MISSING,
    VERTEX_STATEMENT_UNREAD,
    VERTEX_STATEMENT_FOREIGN,

    /* They are an estimate. */
    VERTEX_FIRST_ESTIMATE,
    VERTEX_PRUNED_DYNAMICALLY = VERTEX_FIRST_ESTIMATE,
    VERTEX_MAY_BE_PRUNED,
    VERTEX_SHORT_PLAN,
    VERTEX_FROM_SQL,
    VERTEX_TERM_UNREAD,
    VERTEX_COLUMNS_UNKNOWN,
    VERTEX_TABLE_REWRITTEN,
    VERTEX_SESSION_DIFFERS,
    VERTEX_SNAPSHOT_STALE,
    VERTEX_CONDITIONAL,
    VERTEX_SAMPLED,
    VERTEX_COLUMNS_HIDDEN,
    VERTEX_NO_FILES,
    VERTEX_SHARES_JOB,
    VERTEX_SCAN_SHARED,
    VERTEX_MAY_USE_BUCKETS,
    VERTEX_COPIES_BUCKETS,
    VERTEX_METADATA_ONLY,
    VERTEX_SINK_AMBIGUOUS,
    VERTEX_ORDER_OR_SORT,
    VERTEX_SIZE_ROUGH,
    VERTEX_COUNT_UNEXPLAINED,
    VERTEX_CROSS_PRODUCT,
    VERTEX_ON_LLAP,

    /* They stay exact. */
    VERTEX_FIRST_EXACT,
    VERTEX_SURVIVORS_GIVEN = VERTEX_FIRST_EXACT,
    VERTEX_DOUBT_KINDS
} vertex_doubt;

#define VERTEX_BIT(which) ((uint32_t)1 << (which))
_Static_assert(VERTEX_DOUBT_KINDS <= 32, "a vertex keeps its doubts in 32 bits");

/* How the compiler has a map vertex's splits grouped. */
typedef enum { READS_PLAINLY, READS_BY_BUCKET, READS_SORTED_BUCKETS, READS_WHOLE_FILES } vertex_reading;

typedef struct {
    const char *alias, *table; /* "db.table"; either may be NULL */
    table_scan scan;
    vertex_reading reading;
    bool names_loosely;      /* the scan's columns include words that are no column of the table */
    name_set pruned_columns; /* partition columns that another table's rows will prune */
    const char *unread_term;
    /* Without a plan: its rows, as they are read, are joined on its buckets' columns, or grouped by those
     * that sort them. */
    bool joins_on_buckets, groups_in_order;

    /* From an extended plan. Paths are whole addresses, and the name of a table's only partition is "". */
    bool has_paths;
    const char *location;
    ARRAY(registered_partition) partitions;
} map_input;

/* What feeds a reducer. The pairs differ only if the plan does not say which sink is its own. */
typedef struct {
    int64_t bytes, least_bytes, most_bytes;
    bool is_single, may_differ; /* all rows go to one task; another choice of sinks disagrees on a flag */
    bool has_sort_keys;
    bool is_automatic; /* Tez may change the count */
    int32_t buckets;   /* the tasks that writing a bucketed table needs, or 0 */
} reducer_input;

/* Without a plan, some vertices exist only under some settings. */
typedef enum {
    PRESENT_ALWAYS,
    PRESENT_ON_MAPREDUCE,
    PRESENT_IF_TEZ_MERGES,
    PRESENT_IF_SHARED,
    PRESENT_UNLESS_SHARED,
    PRESENT_NEVER
} vertex_presence;

typedef struct {
    const char *dag;  /* "Stage-1"; NULL without a plan */
    const char *name; /* "Map 1", or without a plan the table's alias */
    bool is_reducer, is_mapreduce, is_llap;
    vertex_presence presence;
    uint32_t doubts; /* VERTEX_BITs */
    map_input input;
    reducer_input shuffle;
} query_vertex;

typedef struct {
    const char *origin;   /* "daily.hql:12" */
    size_t setting_count; /* how many of the query's `settings` come before it */
    size_t first_vertex, vertex_count;
    bool is_plan;
} query_statement;

/* A zeroed one is empty. */
typedef struct {
    ARRAY(query_statement) statements;
    ARRAY(query_vertex *) vertices;
    ARRAY(set_line)
    settings;         /* in order; one with no value is a RESET, of every key if it has no key either */
    name_set written; /* the tables that the statements so far change */
    notes problems, warnings;
    arena memory;
} whole_query;

/* In `written`, for a statement that changes files without saying whose they are. */
#define ANY_TABLE "."

static inline bool query_has_written(const whole_query *query, span table)
{
    return names_find(&query->written, table) != NO_NAME ||
           names_find(&query->written, span_of(ANY_TABLE)) != NO_NAME;
}

/* NULL when memory runs out. A vertex belongs to the last statement. */
query_statement *query_add_statement(whole_query *query, const char *origin, size_t line);
query_vertex *query_add_vertex(whole_query *query);
/* What stands for a statement whose vertices are not known. */
query_vertex unknown_statement(vertex_doubt why);
/* Takes back the last `count` vertices of the last statement. */
void query_drop_vertices(whole_query *query, size_t count);
void query_free(whole_query *query);

static inline void vertex_doubt_if(query_vertex *vertex, vertex_doubt which, bool holds)
{
    vertex->doubts |= holds ? VERTEX_BIT(which) : 0;
}
