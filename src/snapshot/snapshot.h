/*
 * Reads a snapshot: one SQLite file with a scan's settings, results and file facts
 * (docs/reference/snapshot.md). Its contents are untrusted. What does not add up fails with ORCPLAN_ECORRUPT,
 * and texts may hold any bytes.
 */
#pragma once

#include "settings/settings.h"
#include "snapshot/results.h"
#include "table/definition.h"

enum { MAX_SHARDS = 100000 };

typedef struct {
    int64_t started_ms;  /* since the epoch */
    int64_t duration_ms; /* of the scan; of the slowest shard after a merge */
    int64_t tails_read;
    const char *program_version;
    const char *source;         /* the warehouse roots and the --tables file, for people */
    int32_t shard, shard_count; /* 1 of 1 for a whole warehouse */
    bool is_complete;           /* false for the partial file of an interrupted scan */
    bool has_stripe_statistics;
    bool is_from_listing;             /* no file was read, so its stripes are made up */
    bool has_block_map, has_topology; /* the user gave where blocks lie; the racks */
} snapshot_info;

typedef struct {
    int64_t tables, partitions, files, small_files, bytes, mappers, problems;
} snapshot_totals;

/* Everything but the partitions and files, which are loaded a table at a time. Read-only. */
typedef struct {
    const char *path;
    snapshot_info info;
    settings settings; /* the scan's, with its profile and slots: resolve them, or overlay others on a copy */
    ARRAY(table_result) tables; /* in strcmp() order of name */
    snapshot_totals totals;
    notes problems; /* of the warehouse itself, such as a database that cannot be listed */
    notes warnings; /* about the settings */
    arena memory;
    struct database *database;
} snapshot;

/* Refuses a partial file. Fails with ORCPLAN_ENOENT if there is no file. `*out` is NULL after a failure. */
orcplan_status snapshot_open(snapshot **out, const char *path, orcplan_error *error);
/* Takes a partial file too. */
orcplan_status snapshot_open_partial(snapshot **out, const char *path, orcplan_error *error);
/* Accepts NULL. */
void snapshot_close(snapshot *opened);

/* By its exact name. NULL if there is none. */
const table_result *snapshot_find(const snapshot *opened, const char *name);

/* Any number of threads may call the functions below at once. */

/* The table's `partition_count` partitions in name order, allocated from `memory`. */
orcplan_status snapshot_partitions(const snapshot *opened, const table_result *table, arena *memory,
                                   partition_result **out, orcplan_error *error);
/* The table's definition, with the names of its files' columns, if they have any, and of its partition
 * columns. Their types are not given. It costs far less than the facts. */
orcplan_status snapshot_columns(const snapshot *opened, const table_result *table, arena *memory,
                                table_definition *definition, orcplan_error *error);
/* The facts that the scan planned from, with all tails and column weights; partitions are in the order of
 * snapshot_partitions(). `definition` gets what the metastore export said: plan with it as the query's
 * `table`. Stripe statistics are loaded only if asked for. `facts` needs table_free(), after a failure too.
 */
orcplan_status snapshot_facts(const snapshot *opened, const table_result *table, bool with_statistics,
                              table_facts *facts, table_definition *definition, orcplan_error *error);
