/* The SQL tables of a snapshot. The manual promises them to users: add, but never change or remove. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "table/definition.h"

/* SQLite's application_id, "ORCP", and user_version. The version rises only with a change that an older
 * program would misread. */
#define SNAPSHOT_APPLICATION_ID 1330791248
#define SNAPSHOT_VERSION 1

/* Of `tables` and of `partitions`. */
#define RESULT_COLUMNS                                                                                   \
    "files, bytes, stripes, physical_splits, mappers, accuracy, mappers_min, mappers_max, small_files, " \
    "largest_mapper_bytes, median_mapper_bytes, rule"
#define RESULT_PARAMETERS "?,?,?,?,?,?,?,?,?,?,?,?"

/* The table_id of notes on the warehouse itself, and the partition_id of those on a whole table. */
enum { WHOLE = 0 };

typedef enum {
    NOTE_REASON,
    NOTE_ASSUMPTION,
    NOTE_WARNING,
    NOTE_PROBLEM,
    NOTE_FACT_PROBLEM, /* these three belong to the facts, and so to any plan of them */
    NOTE_FACT_ASSUMPTION,
    NOTE_FACT_WARNING,
    NOTE_SETTINGS_FILE,
    NOTE_PROPERTY, /* of a table: the code is its name. An older snapshot may lack any */
    NOTE_KIND_COUNT
} note_kind;

extern const char *const note_kind_names[NOTE_KIND_COUNT];
/* By transaction_kind. */
extern const char *const transaction_names[5];
extern const char *const owner_names[OWNER_COUNT];
extern const char snapshot_definition[];

/* The statements that copy one table's rows, with its id as the first parameter of both. */
typedef struct {
    const char *select, *insert;
} table_part;

typedef enum {
    PART_TABLE,
    PART_PARTITIONS,
    PART_FILES,
    PART_SUBDIRECTORIES,
    PART_NOTES,
    PART_SIZES,
    PART_SCHEMAS,
    PART_HOSTS,
    PART_COUNT
} table_part_kind;

extern const table_part table_parts[PART_COUNT];

/* Looks at the file's header alone. Fails with ORCPLAN_ENOENT if there is no file, and with ORCPLAN_EIO if it
 * is not a snapshot that this program reads. An empty file passes, with `*is_empty` set. */
orcplan_status snapshot_check_header(const char *path, bool *is_empty, orcplan_error *error);
