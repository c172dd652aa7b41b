/* Turns one table into rows. */
#pragma once

#include "snapshot/rows.h"
#include "snapshot/writer.h"

/* A zeroed struct is empty. */
typedef struct {
    span *files;
    name_set schemas; /* their blobs, by id */
    ARRAY(const char *) schema_texts;
    arena memory;
} table_blobs;

/* The work that needs no database. `*blobs` needs blobs_free(), after a failure too. */
orcplan_status blobs_pack(const table_facts *facts, table_blobs *blobs, orcplan_error *error);
void blobs_free(table_blobs *blobs);

orcplan_status store_table(database *db, const table_record *record, const table_blobs *blobs,
                           orcplan_error *error);
/* The notes of one table or partition; a list may be NULL. */
orcplan_status store_notes(database *db, int64_t table_id, int64_t partition_id,
                           const notes *const lists[NOTE_KIND_COUNT], orcplan_error *error);
