#include "layout.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/util.h"

enum {
    FIRST_DAY = 19723, /* 2024-01-01 */
    DAY_SECONDS = 86400,
    LINKS_PER_FILE = 30000, /* file systems stop at 32,000 or 65,000 */
    SMALLEST_FILE = 1024,
};

static const char *const database_names[] = { "demo",    "sales", "web",     "billing",
                                              "staging", "ads",   "finance", "logistics" };
static const char *const table_names[] = {
    "events",   "orders",  "clicks",    "sessions", "payments",  "impressions", "shipments", "accounts",
    "searches", "refunds", "inventory", "metrics",  "audit_log", "page_views",  "invoices",
};

static double draw_fraction(uint64_t *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

/* With a mean of 1. The normal deviate is a sum of uniform ones, which bounds it at six sigmas. */
static double draw_lognormal(uint64_t *random, double sigma)
{
    double normal = -6;
    for (int i = 0; i < 12; i++)
        normal += draw_fraction(random);
    return exp(sigma * normal - sigma * sigma / 2);
}

static void name_from(char out[static 32], const char *const *names, int64_t count, int64_t number)
{
    if (number < count)
        snprintf(out, 32, "%s", names[number]);
    else
        snprintf(out, 32, "%s_%d", names[number % count], (int)(number / count + 1));
}

static void vary_table(table_layout *table, uint64_t *random)
{
    static const double scales[] = { 1, 1, 1, 0.5, 0.25, 2, 0.1, 0.02, 0.002 };
    const double scale = scales[random_below(random, COUNT_OF(scales))];
    table->file_size = (int64_t)((double)table->file_size * scale);
    table->sizes = (size_distribution)(SIZES_EVEN + random_below(random, SIZES_BIMODAL));
    table->columns -= (int64_t)random_below(random, (uint64_t)(table->columns * 3 / 4 + 1));
}

/* Each table gets a file for each partition, and then a share of the rest. */
static void share_files(layout *all)
{
    const recipe *wanted = all->recipe;
    int64_t shares = 0, shares_seen = 0, given = 0;
    for (int64_t i = 0; i < wanted->tables; i++) {
        uint64_t random = ~all->tables[i].seed;
        all->tables[i].files = wanted->vary ? 1 + (int64_t)(1000 * draw_lognormal(&random, 1.3)) : 1;
        shares += all->tables[i].files;
    }
    const int64_t least = MAX(wanted->partitions, 1), spare = wanted->files - least * wanted->tables;
    for (int64_t i = 0; i < wanted->tables; i++) {
        table_layout *table = &all->tables[i];
        shares_seen += table->files;
        table->first_file = given;
        given = least * (i + 1) + spare * shares_seen / shares;
        table->files = given - table->first_file;
    }
}

orcplan_status layout_init(layout *all, const recipe *wanted, orcplan_error *error)
{
    *all = (layout){ wanted, calloc((size_t)wanted->tables, sizeof *all->tables),
                     calloc((size_t)wanted->files, sizeof *all->lengths) };
    if (!all->tables || !all->lengths)
        return FAIL_NO_MEMORY(error);
    for (int64_t i = 0; i < wanted->tables; i++) {
        table_layout *table = &all->tables[i];
        *table = (table_layout){ .seed = random_mix(random_mix((uint64_t)wanted->seed) + (uint64_t)i + 1),
                                 .partitions = wanted->partitions,
                                 .file_size = wanted->file_size,
                                 .columns = wanted->columns,
                                 .sizes = (size_distribution)wanted->sizes };
        name_from(table->database, database_names, COUNT_OF(database_names), i % wanted->databases);
        name_from(table->name, table_names, COUNT_OF(table_names), i / wanted->databases);
        uint64_t random = table->seed;
        if (wanted->vary)
            vary_table(table, &random);
    }
    share_files(all);
    return ORCPLAN_OK;
}

void layout_free(layout *all)
{
    free(all->tables);
    free(all->lengths);
}

file_id layout_file(const layout *all, int64_t index)
{
    int64_t low = 0, high = all->recipe->tables - 1;
    while (low < high) {
        const int64_t middle = (low + high + 1) / 2;
        if (all->tables[middle].first_file <= index)
            low = middle;
        else
            high = middle - 1;
    }
    return (file_id){ &all->tables[low], index - all->tables[low].first_file };
}

file_id layout_original(const layout *all, file_id file)
{
    const int64_t distinct = all->recipe->distinct;
    if (distinct)
        file.number += file.number % distinct - file.number % (distinct * LINKS_PER_FILE);
    return file;
}

static int64_t partition_of(file_id file)
{
    return file.number * file.table->partitions / file.table->files;
}

static int64_t number_in_partition(file_id file)
{
    const int64_t partitions = file.table->partitions;
    if (!partitions)
        return file.number;
    return file.number - (partition_of(file) * file.table->files + partitions - 1) / partitions;
}

time_t file_day(file_id file)
{
    return (FIRST_DAY + partition_of(file)) * DAY_SECONDS;
}

path_text layout_path(const layout *all, file_id file)
{
    char partition[32] = "";
    const time_t day = file_day(file);
    struct tm date;
    if (file.table->partitions && gmtime_r(&day, &date))
        strftime(partition, sizeof partition, "dt=%Y-%m-%d/", &date);
    path_text path;
    snprintf(path.text, sizeof path.text, "%s/warehouse/%s.db/%s/%s%06" PRId64 "_0", all->recipe->directory,
             file.table->database, file.table->name, partition, number_in_partition(file));
    return path;
}

uint64_t file_seed(file_id file)
{
    return random_mix(file.table->seed + (uint64_t)file.number);
}

static double draw_scale(size_distribution sizes, uint64_t *random)
{
    if (sizes == SIZES_FIXED)
        return 1;
    if (sizes == SIZES_UNIFORM)
        return 2 * draw_fraction(random);
    if (sizes == SIZES_LOGNORMAL)
        return draw_lognormal(random, 1);
    const double jitter = 0.9 + 0.2 * draw_fraction(random);
    if (sizes == SIZES_EVEN)
        return jitter;
    return jitter * (random_below(random, 10) ? 0.01 : 9.91);
}

int64_t file_draw_size(file_id file, uint64_t *random)
{
    const int64_t size = (int64_t)((double)file.table->file_size * draw_scale(file.table->sizes, random));
    return MAX(size, SMALLEST_FILE);
}
