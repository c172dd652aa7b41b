/* Everything known about the files of one table scan. Storages and snapshots fill it; planners only read it.
 */
#pragma once

#include "table/count.h"
#include "table/hosts.h"
#include "table/tail.h"

/* The codes of `problems` that a storage can cause. */
#define PROBLEM_GONE "gone"
#define PROBLEM_DENIED "denied"
#define PROBLEM_UNREADABLE "unreadable"
#define PROBLEM_CHANGED "changed"
/* And those that a catalog can. */
#define PROBLEM_UNSUPPORTED "unsupported"
#define PROBLEM_MALFORMED "malformed"

#define ACID_SIDE_SUFFIX "_flush_length"

typedef enum {
    FORMAT_UNKNOWN,
    FORMAT_ORC,
    FORMAT_TEXT,
    FORMAT_PARQUET,
    FORMAT_RCFILE,
    FORMAT_AVRO,
    FORMAT_SEQUENCEFILE,
    FORMAT_LZO, /* text, through hadoop-lzo's input format */
    FORMAT_COUNT
} file_format;

const char *format_name(file_format format);
/* From a name as in STORED AS, or an input format's class. FORMAT_UNKNOWN if it is neither. */
file_format format_from_name(span name);

typedef struct {
    int64_t offset, length;
    const uint32_t *hosts; /* ids in the table's `hosts`, in the order that the file system gives */
    uint32_t host_count;
} block_facts;

/* Where a file's locations come from, and so which setting stands in for a block size of 0. */
typedef enum {
    PLACED_LOCAL,   /* one location on localhost; fs.local.block.size */
    PLACED_OBJECT,  /* one location on localhost; fs.s3a.block.size */
    PLACED_BLOCKS,  /* `blocks`, which cover the file in order; dfs.blocksize */
    PLACED_NOWHERE, /* not known: blocks of the block size, without hosts; dfs.blocksize */
} placement_kind;

typedef struct {
    const char *path; /* absolute, without scheme or authority */
    int64_t length;
    int64_t logical_length; /* where the tail ends: less than `length` while a stream is writing the file */
    int64_t block_size;     /* 0 if a setting decides */
    int64_t modified_ms;
    const block_facts *blocks;
    const tail_facts *tail;             /* NULL if not read */
    const struct located_file *located; /* where its storage can read it without asking again; or NULL */
    uint32_t block_count;
    uint8_t placement;       /* placement_kind */
    bool has_made_up_blocks; /* on the table's `cluster` */
    bool is_one_block;       /* by a report, so that its block size is no less than its length */
    bool tail_unreadable;    /* it was wanted, and the table's `problems` say why there is none */
    bool is_open;            /* its storage knows that it is being written */
} file_facts;

/* One input directory: a partition, or the whole of a table that has none. */
typedef struct {
    const char *path;
    const char *name; /* "dt=2024-01-31/hour=06", escaped as on disk; "" if the table has no partitions */
    /* Its visible files at any depth: a run of the table's, depth first and in name order. */
    size_t first_file, file_count;
    /* Its visible sub-directories at any depth, empty ones too, as absolute paths in the same order. */
    const char *const *subdirectories;
    size_t subdirectory_count;
    file_format format;
    bool format_assumed; /* no file showed a known magic */
    bool unlistable;     /* some of it could not be listed, and the table's `problems` say why */
} partition_facts;

/* The offsets of the newlines that end a text file's header and its last row. If it has too few lines for a
 * header, `start` is INT64_MAX; for a footer, `end` is INT64_MIN. */
typedef struct {
    int64_t start, end;
    bool is_known;
} row_bounds;

typedef struct {
    int64_t hosts, racks, replication, seed;
} cluster_shape;

typedef struct {
    const char *origin; /* what goes before a path to make its address: "", "hdfs://ns1", "s3a://bucket" */
    ARRAY(partition_facts) partitions; /* in name order */
    ARRAY(file_facts) files;
    const row_bounds *row_bounds; /* by file; NULL unless header or footer lines were looked for */
    host_table hosts;

    /* How they were gathered, beyond what each file says of its own tail and placement: */
    ARRAY(const char *)
    unlisted;                /* the names of partitions, or of their first levels, that a filter ruled out */
    bool has_only_committed; /* the metastore was asked, and other writes are left out */
    int64_t laid_block_size; /* the dfs.blocksize by which blocks were made up; 0 if none were */
    cluster_shape cluster;   /* on which; it has no hosts if they cannot be made up again */

    notes problems; /* in path order */
    notes assumptions, warnings;
    bool is_estimate; /* the weakest effect of those two lists */
    arena memory;     /* owns all that the fields above point to */
} table_facts;

orcplan_status table_init(table_facts *table, const char *origin, orcplan_error *error);
/* A table that has no files yet, and all else from `model`, from which it borrows. */
orcplan_status table_init_like(table_facts *table, const table_facts *model, orcplan_error *error);
/* Also takes a zeroed table, and one whose table_init() failed. */
void table_free(table_facts *table);
/* Records a problem under the path's full address. */
PRINTF_LIKE(4)
void table_add_problem(table_facts *table, const char *path, const char *code, const char *format, ...);
/* Raises a doubt about the facts, in their `assumptions` or `warnings`. `effect` is exact or an estimate. */
PRINTF_LIKE(5)
void table_doubt(table_facts *table, notes *into, accuracy_kind effect, const char *code, const char *format,
                 ...);
#define table_assume(table, ...) table_doubt(table, &(table)->assumptions, __VA_ARGS__)
#define table_warn(table, ...) table_doubt(table, &(table)->warnings, __VA_ARGS__)
/* Fails if memory ran out while any note was added. */
orcplan_status table_notes_status(const table_facts *table, orcplan_error *error);

/* The directories of such a table hold all its versions, and only its manifests say which files count. */
bool table_is_iceberg(const table_facts *table);

/* Places `file` as `from` is, whose hosts are `others`. False when memory runs out. */
bool file_adopt_blocks(file_facts *file, const file_facts *from, host_table *hosts, const host_table *others,
                       arena *memory);
/* Whether an unreadable file, or its side file, could only not be fetched, or needs a codec that this build
 * lacks. Hive, at another time or as another user, may well read it. */
bool file_is_out_of_reach(const table_facts *table, const file_facts *file);
/* A file's path below its partition's directory, such as "delta_0000001_0000001_0000/bucket_00000". */
const char *file_relative_path(const partition_facts *partition, const file_facts *file);
