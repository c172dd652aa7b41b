/* What the user asked for. The same recipe gives the same warehouse with any number of threads. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { SIZES_FIXED, SIZES_EVEN, SIZES_UNIFORM, SIZES_LOGNORMAL, SIZES_BIMODAL } size_distribution;

enum { MAX_COLUMNS = 2000, MAX_STRIPES = 2000, MAX_REPLICATION = 16 };

typedef struct {
    const char *directory; /* absolute */
    int64_t seed, threads;
    int64_t databases, tables;
    int64_t partitions; /* of a table; 0 for none */
    int64_t files;      /* of the whole warehouse */
    int64_t distinct;   /* files written for each table, the rest being hard links; 0 for all */
    bool vary;
    int64_t file_size, sizes; /* the mean, and a size_distribution */
    int64_t columns, codec;   /* a codec_kind */
    int64_t stripes;          /* of a file; 0 to cut by `stripe_size` */
    int64_t stripe_size;
    int64_t hosts, racks, replication, block_size;
} recipe;
