/*
 * liborcplan: how many mappers Hive will launch for a table, and why.
 *
 * Read a table's facts once with orcplan_table_read(), and plan from them as often as you like with
 * orcplan_plan_table(). For every vertex of a whole query, see orcplan_query, and for what a
 * nightly scan found, orcplan_snapshot.
 *
 * Functions that can fail return an orcplan_status and describe the failure in `error`, which may be NULL.
 * An `out` handle is NULL after a failure, and otherwise the caller's to free. Every free function accepts
 * NULL. Strings that are passed in are copied; those that a handle returns live as long as the handle. Any
 * number of threads may read one handle, as long as none changes it. The library prints nothing.
 */
#ifndef ORCPLAN_ORCPLAN_H
#define ORCPLAN_ORCPLAN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ORCPLAN_API __attribute__((visibility("default")))

typedef enum {
    ORCPLAN_OK,
    ORCPLAN_EINVAL,   /* a bad argument, or a setting that Hive would reject */
    ORCPLAN_ENOMEM,   /* out of memory */
    ORCPLAN_ENOENT,   /* no such file or directory */
    ORCPLAN_EIO,      /* a file or server could not be read */
    ORCPLAN_ECORRUPT, /* input that is malformed or past a limit */
} orcplan_status;

typedef struct {
    char message[1024];
} orcplan_error;

/* The library's release, such as "0.2.0". */
ORCPLAN_API const char *orcplan_version(void);

/* Settings: a Hive release, free slots, and Hive's own keys. Wherever they are taken, NULL changes nothing.
 */
typedef struct orcplan_settings orcplan_settings;

ORCPLAN_API orcplan_status orcplan_settings_new(orcplan_settings **out, orcplan_error *error);
/* "0.13", "2.3", "3.1", "4.0", "4.1", "4.2", or a version as a cluster prints it, which gets the nearest. */
ORCPLAN_API orcplan_status orcplan_settings_set_hive(orcplan_settings *self, const char *version,
                                                     orcplan_error *error);
ORCPLAN_API void orcplan_settings_set_slots(orcplan_settings *self, uint32_t slots);
/* A value that Hive would reject fails here or when it is planned with. */
ORCPLAN_API orcplan_status orcplan_settings_set(orcplan_settings *self, const char *key, const char *value,
                                                orcplan_error *error);
/* Whatever `orcplan plan --conf` takes. */
ORCPLAN_API orcplan_status orcplan_settings_load(orcplan_settings *self, const char *path,
                                                 orcplan_error *error);
ORCPLAN_API void orcplan_settings_free(orcplan_settings *self);

/* A table: what a query reads of it, how to reach it, and once it has been read, its facts. */
typedef struct orcplan_table orcplan_table;

ORCPLAN_API orcplan_status orcplan_table_new(orcplan_table **out, orcplan_error *error);
/* Any option of `orcplan plan` but those under Output and What if, without its dashes: "columns", "where",
 * "blocks", "threads"... `value` is NULL for a flag. Set "tails" to "all" to plan under other settings later.
 */
ORCPLAN_API orcplan_status orcplan_table_set(orcplan_table *table, const char *option, const char *value,
                                             orcplan_error *error);
/* Lists the locations and reads their tails. Call it once, after the options. A file that cannot be read is
 * no failure, but one of each plan's ORCPLAN_PROBLEMS. */
ORCPLAN_API orcplan_status orcplan_table_read(orcplan_table *table, const char *const *locations,
                                              size_t count, const orcplan_settings *conf,
                                              orcplan_error *error);
ORCPLAN_API void orcplan_table_free(orcplan_table *table);

/* The caller's own splits, for Tez's grouper alone. */
typedef struct orcplan_splits orcplan_splits;

ORCPLAN_API orcplan_status orcplan_splits_new(orcplan_splits **out, orcplan_error *error);
/* Tez groups by `weight`; give the length if there is no better. `hosts` is separated by spaces. `path` and
 * `hosts` may be NULL. */
ORCPLAN_API orcplan_status orcplan_splits_add(orcplan_splits *splits, const char *path, int64_t offset,
                                              int64_t length, int64_t weight, const char *hosts,
                                              orcplan_error *error);
/* A host is in "/default-rack" unless it is given another. */
ORCPLAN_API orcplan_status orcplan_splits_set_rack(orcplan_splits *splits, const char *host, const char *rack,
                                                   orcplan_error *error);
ORCPLAN_API void orcplan_splits_free(orcplan_splits *splits);

/* A plan. It borrows its table or splits: leave them unchanged, and free the plan first. */
typedef struct orcplan_plan orcplan_plan;

/* Plans under the settings that the table was read with, and `changes` on top. Does no I/O. */
ORCPLAN_API orcplan_status orcplan_plan_table(orcplan_plan **out, const orcplan_table *table,
                                              const orcplan_settings *changes, orcplan_error *error);
/* Groups the splits in the order given. `desired` is the count that Hive would ask Tez for. */
ORCPLAN_API orcplan_status orcplan_plan_splits(orcplan_plan **out, const orcplan_splits *splits,
                                               int32_t desired, const orcplan_settings *conf,
                                               orcplan_error *error);
ORCPLAN_API void orcplan_plan_free(orcplan_plan *self);

typedef enum {
    ORCPLAN_EXACT,
    ORCPLAN_RANGE, /* Hive's own count varies from run to run */
    ORCPLAN_ESTIMATE,
    ORCPLAN_HIVE_FAILS,
} orcplan_accuracy;

/* The library owns the structs below and may add fields at their ends, so never copy or allocate one. */

typedef struct {
    int64_t mappers;
    orcplan_accuracy accuracy;
    int64_t mappers_min, mappers_max; /* equal to `mappers` unless the accuracy is ORCPLAN_RANGE */
    int64_t files, bytes;
    int64_t stripes; /* -1 unless every tail was read */
    int64_t physical_splits;
} orcplan_count;

typedef enum { ORCPLAN_REASONS, ORCPLAN_ASSUMPTIONS, ORCPLAN_WARNINGS, ORCPLAN_PROBLEMS } orcplan_note_kind;

typedef struct {
    const char *code;    /* stable, for programs */
    const char *message; /* for people */
    const char *path;    /* of a problem; else NULL */
} orcplan_note;

typedef struct {
    const char *path;
    int64_t offset, length, weight;
    const char *const *hosts;
    size_t host_count;
} orcplan_split;

typedef struct {
    const uint32_t *splits; /* indexes for orcplan_plan_split(), in reading order */
    size_t split_count;
    const char *const *hosts;
    size_t host_count;
    const char *rack; /* NULL unless the group was made for a rack */
} orcplan_group;

ORCPLAN_API const orcplan_count *orcplan_plan_count(const orcplan_plan *self);
/* These three return NULL past the last one. The first reason is the one that decided. */
ORCPLAN_API const orcplan_note *orcplan_plan_note(const orcplan_plan *self, orcplan_note_kind kind,
                                                  size_t index);
ORCPLAN_API const orcplan_split *orcplan_plan_split(const orcplan_plan *self, size_t index);
/* One group a mapper. */
ORCPLAN_API const orcplan_group *orcplan_plan_group(const orcplan_plan *self, size_t index);

/* Whole queries: what `orcplan query` gives for the output of EXPLAIN or for a script. */
typedef struct orcplan_query orcplan_query;

ORCPLAN_API orcplan_status orcplan_query_new(orcplan_query **out, orcplan_error *error);
/* As orcplan_table_set(), for the options of `orcplan query`: "hivevar",
 * "surviving", "metastore", "table-ddl", "snapshot"... */
ORCPLAN_API orcplan_status orcplan_query_set(orcplan_query *query, const char *option, const char *value,
                                             orcplan_error *error);
/* Reads `text`, or if that is NULL the file `name`, then reads its tables and counts every vertex. Call it
 * once, after the options. A statement or a table that cannot be read is no failure, but one of the query's
 * ORCPLAN_PROBLEMS. */
ORCPLAN_API orcplan_status orcplan_query_plan(orcplan_query *query, const char *name, const char *text,
                                              const orcplan_settings *conf, orcplan_error *error);
ORCPLAN_API void orcplan_query_free(orcplan_query *query);

typedef struct {
    int64_t mappers, mappers_min, mappers_max, reducers; /* sums over the vertices that are known */
    orcplan_accuracy accuracy;                           /* the weakest of the map vertices' */
    size_t unknown_vertices;
} orcplan_total;

typedef struct {
    size_t statement;   /* from 1 */
    const char *source; /* "daily.hql:12" */
    const char *dag;    /* "Stage-1"; NULL without a plan */
    const char *name;   /* "Map 1", or without a plan the table's alias */
    const char *table;  /* "db.table", or NULL */
    int is_reducer;
    int64_t tasks, tasks_min, tasks_max; /* -1 if unknown */
    orcplan_accuracy accuracy;
} orcplan_vertex;

/* These three return NULL unless the query has been planned, and past the last one. */
ORCPLAN_API const orcplan_total *orcplan_query_total(const orcplan_query *query);
ORCPLAN_API const orcplan_vertex *orcplan_query_vertex(const orcplan_query *query, size_t index);
/* A note of one of its vertices, or with NULL one of the query's own warnings and problems. */
ORCPLAN_API const orcplan_note *orcplan_query_note(const orcplan_query *query, const orcplan_vertex *vertex,
                                                   orcplan_note_kind kind, size_t index);

/* The results in a snapshot that `orcplan scan` or `orcplan merge` wrote. */
typedef struct orcplan_snapshot orcplan_snapshot;

typedef struct {
    int64_t started_ms;         /* since 1970 */
    int32_t shard, shard_count; /* 1 of 1 for a whole warehouse */
} orcplan_scan;

/* Of a table or one partition, read with every column and no filter. */
typedef struct {
    const char *table;     /* "db.table" */
    const char *partition; /* "dt=2024-01-31"; NULL for the whole table */
    const char *location;
    const orcplan_count *count; /* if it has no plan, all but `files` and `bytes` are -1 */
    int64_t small_files;
} orcplan_result;

ORCPLAN_API orcplan_status orcplan_snapshot_read(orcplan_snapshot **out, const char *path,
                                                 int with_partitions, orcplan_error *error);
ORCPLAN_API void orcplan_snapshot_free(orcplan_snapshot *self);
ORCPLAN_API const orcplan_scan *orcplan_snapshot_scan(const orcplan_snapshot *self);
/* Tables in name order, each followed by its partitions if those were asked for. NULL past the last one. */
ORCPLAN_API const orcplan_result *orcplan_snapshot_result(const orcplan_snapshot *self, size_t index);
/* A note of one of its results, or with NULL one of the scan's own warnings and problems. */
ORCPLAN_API const orcplan_note *orcplan_snapshot_note(const orcplan_snapshot *self,
                                                      const orcplan_result *result, orcplan_note_kind kind,
                                                      size_t index);

#ifdef __cplusplus
}
#endif

#endif
