/* Turns a recipe into tables, partitions and files, before anything is written. */
#pragma once

#include <limits.h>
#include <time.h>

#include "base/error.h"
#include "recipe.h"

typedef struct {
    char database[32], name[32];
    uint64_t seed;
    int64_t first_file, files, partitions;
    int64_t file_size, columns;
    size_distribution sizes;
} table_layout;

typedef struct {
    const recipe *recipe;
    table_layout *tables;
    int64_t *lengths; /* of every file, filled in as they are written */
} layout;

/* A file, by its number in its table. */
typedef struct {
    const table_layout *table;
    int64_t number;
} file_id;

typedef struct {
    char text[PATH_MAX];
} path_text;

/* The most that the names below add to the recipe's directory. */
enum { LAYOUT_PATH_BYTES = 160 };

orcplan_status layout_init(layout *all, const recipe *wanted, orcplan_error *error);
void layout_free(layout *all);

/* `index` counts through the whole warehouse. */
file_id layout_file(const layout *all, int64_t index);
/* The file whose bytes this one shares: itself, unless it is a hard link. */
file_id layout_original(const layout *all, file_id file);
path_text layout_path(const layout *all, file_id file);

/* The start of the day that the file's partition holds. */
time_t file_day(file_id file);
uint64_t file_seed(file_id file);
/* Draws the bytes of the file's stripes. */
int64_t file_draw_size(file_id file, uint64_t *random);
