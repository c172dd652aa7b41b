/* What the planners need from an ORC file's tail. */
#pragma once

#include "base/util.h"
#include "table/schema.h"
#include "table/statistics.h"

/* Numbered as in ORC files. */
typedef enum {
    CODEC_NONE,
    CODEC_ZLIB,
    CODEC_SNAPPY,
    CODEC_LZO,
    CODEC_LZ4,
    CODEC_ZSTD,
    CODEC_BROTLI,
    CODEC_COUNT
} codec_kind;

static inline const char *codec_name(codec_kind codec)
{
    static const char *const names[CODEC_COUNT] = {
        "NONE", "ZLIB", "SNAPPY", "LZO", "LZ4", "ZSTD", "BROTLI"
    };
    return names[codec];
}

#define NO_LZO_MESSAGE "this build has no LZO support; build orcplan from source to read it"

typedef struct {
    int64_t offset, length;
} stripe_facts;

/* ORC's estimate of a column's size in a Java heap, which is what Tez groups by. */
typedef struct {
    int64_t leaf_bytes;       /* of the primitive types in the column's subtree */
    int64_t container_values; /* how many structs, arrays, maps and unions it holds; newer ORC weighs them */
} column_weight;

/* What a tail says beyond what planning needs, for people to look at. */
typedef struct {
    const char *format_version; /* "0.12" */
    const char *software;       /* NULL if not recorded */
    int64_t compression_block_size, row_index_stride, tail_length;
    bool is_encrypted;
    const struct stripe_description {
        int64_t index_length, data_length, footer_length, rows;
        const column_summary *statistics; /* by type id, if stripe statistics were asked for */
        uint32_t statistics_count;
    } * stripes;
    const column_summary *statistics; /* by type id: `types_with_statistics` of them */
    const struct user_metadata {
        span name;
        int64_t size;
    } * user_metadata;
    size_t user_metadata_count;
} tail_description;

typedef struct {
    const schema *schema;        /* shared between files */
    const stripe_facts *stripes; /* in rising order, not overlapping */
    uint32_t stripe_count;
    uint32_t writer, writer_version;
    uint8_t codec;                    /* codec_kind */
    uint8_t calendar;                 /* 0 not recorded, 1 Julian before 1582, 2 proleptic Gregorian */
    bool is_unstable_format;          /* 1.9999, the draft of ORC 2 */
    bool has_acid_index;              /* the user metadata that Hive's transactional writer leaves */
    bool has_stripe_statistics;       /* the file has them, read or not */
    uint32_t stripes_with_statistics; /* the length of each entry of `stripe_statistics` */
    uint32_t types_with_statistics;   /* how many types, from id 0, the footer has statistics for */
    int64_t rows;

    column_weight total_weight; /* of the columns weighed */
    int64_t bookkeeping_bytes;  /* of a transactional file's own five columns */
    /* By column weighed. NULL unless asked for; container_values also if no column is nested. */
    const int64_t *leaf_bytes, *container_values;
    /* NULL if all columns were weighed. Otherwise each one's place in those two lists, or NOT_KEPT. */
    const uint32_t *weight_index;

    const column_statistics *stripe_statistics; /* by column kept, then by stripe; NULL unless asked for */
    const uint32_t *statistics_index;           /* like `weight_index` */

    const tail_description *description; /* NULL unless asked for */
} tail_facts;

#define NOT_KEPT UINT32_MAX

/* Adds one column's weight to `sum`. False if the tail was read without it. */
static inline bool tail_add_weight(const tail_facts *tail, uint32_t column, column_weight *sum)
{
    const uint32_t index = tail->weight_index ? tail->weight_index[column] : column;
    if (!tail->leaf_bytes || index == NOT_KEPT)
        return false;
    sum->leaf_bytes = saturating_add(sum->leaf_bytes, tail->leaf_bytes[index]);
    if (tail->container_values)
        sum->container_values = saturating_add(sum->container_values, tail->container_values[index]);
    return true;
}

/* One column's, by stripe. NULL if the tail was read without them. */
static inline const column_statistics *tail_stripe_statistics(const tail_facts *tail, uint32_t column)
{
    const uint32_t index = tail->statistics_index ? tail->statistics_index[column] : column;
    return tail->stripe_statistics && index != NOT_KEPT
               ? tail->stripe_statistics + (size_t)index * tail->stripes_with_statistics
               : NULL;
}

/* Any thread may call one. */
typedef bool (*wants_column)(const void *context, const schema *file_schema, uint32_t column);

/* What to keep of a tail besides its stripes and total weight. */
typedef struct {
    bool column_weights;
    bool description, describe_stripes;
    wants_column wants_weight; /* NULL for all columns; needs `column_weights` */
    /* Stripe statistics are read only if this is set, and kept for the columns that it accepts. */
    wants_column wants_statistics;
    const void *context;
} tail_detail;
