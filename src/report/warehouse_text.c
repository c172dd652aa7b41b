#include "analysis/diff/wording.h"
#include "base/utf8.h"
#include "base/util.h"
#include "report/moment.h"
#include "report/text.h"
#include "report/warehouse.h"

enum { WIDEST_NAME = 48, NIGHTS_SHOWN = 7, OFFENDERS_SHOWN = 5, BAR_WIDTH = 20 };

typedef struct {
    const table_result *table;
    int64_t rank, tiebreak; /* the higher, the worse */
} ranked_table;

static int compare_ranks(const void *left, const void *right)
{
    const ranked_table *a = left, *b = right;
    const int order = a->rank != b->rank ? COMPARE(b->rank, a->rank) : COMPARE(b->tiebreak, a->tiebreak);
    return order ? order : strcmp(a->table->name, b->table->name);
}

/* `marks` gains a bit for each accuracy shown. */
static human_text marked(const stored_plan *result, unsigned *marks)
{
    *marks |= result && result->is_planned ? 1U << result->count.accuracy : 0;
    return result ? marked_mappers(result) : (human_text){ "-" };
}

static int width_of(const char *name)
{
    int width = 0;
    for (span rest = span_of(name); rest.size && width < WIDEST_NAME; utf8_next(&rest))
        width++;
    return width;
}

static void print_row(FILE *out, const table_result *table, int name_width, unsigned *marks)
{
    const stored_plan *result = &table->result;
    char skew[32] = "-";
    if (result->is_planned)
        snprintf(skew, sizeof skew, "%.1f", shown_skew(result));
    text_line(
        out, "  %s%*s %9s %7s %7s %9s %9s %10s %9s %5s  %s", table->name, name_width - width_of(table->name),
        "", marked(result, marks).text, marked(table->newest ? &table->newest->result : NULL, marks).text,
        marked(table->worst ? &table->worst->result : NULL, marks).text, COUNT_TEXT(result->count.files),
        COUNT_TEXT(result->small_files), BYTES_TEXT(result->count.bytes),
        result->is_planned ? COUNT_TEXT(result->count.physical_splits) : "-", skew,
        result->is_planned ? result_rule(result) : "unplanned");
}

static void print_tables(FILE *out, const warehouse_view *view, ranked_table *ranked)
{
    const snapshot *now = view->now;
    const size_t count = now->tables.count, shown = MIN(view->tables_shown, count);
    for (size_t i = 0; i < count; i++)
        ranked[i] = (ranked_table){ &now->tables.items[i], now->tables.items[i].result.count.mappers, 0 };
    qsort(ranked, count, sizeof *ranked, compare_ranks);
    int name_width = width_of("Table");
    for (size_t i = 0; i < shown; i++)
        name_width = MAX(name_width, width_of(ranked[i].table->name));
    text_section(out, "  %-*s %9s %7s %7s %9s %9s %10s %9s %5s  %s", name_width, "Table", "Mappers", "Newest",
                 "Worst", "Files", "Small", "Size", "Splits", "Skew", "Rule");
    unsigned marks = 0;
    for (size_t i = 0; i < shown; i++)
        print_row(out, ranked[i].table, name_width, &marks);
    text_more(out, count, shown, hints.all_tables);
    fprintf(out,
            "\n  Newest and Worst are the mappers of one partition read alone. Small is under %s.\n"
            "  Skew is the largest mapper's bytes over the median's.\n",
            BYTES_TEXT(SMALL_FILE_BYTES));
    if (marks & 1U << ACCURACY_RANGE)
        fputs("  * Hive's own count varies from run to run.\n", out);
    if (marks & 1U << ACCURACY_ESTIMATE)
        fputs("  ~ An estimate.\n", out);
    if (marks & 1U << ACCURACY_HIVE_FAILS)
        fputs("  ! Hive would fail on it.\n", out);
    if (marks & ~(1U << ACCURACY_EXACT))
        text_line(out, "  %s %s says why.", hints.plan_table, now->path);
}

static void print_totals(FILE *out, const snapshot *now, const plan_config *config)
{
    const snapshot_totals *sum = &now->totals;
    text_section(out, "%s, %s, %s, %s: %s to read each table once", PLURAL_TEXT(sum->tables, "table"),
                 PLURAL_TEXT(sum->partitions, "partition"), PLURAL_TEXT(sum->files, "file"),
                 BYTES_TEXT(sum->bytes), PLURAL_TEXT(sum->mappers, "mapper"));
    fprintf(out, "Hive %s%s on ", config->profile->name, config->hive_assumed ? " (assumed)" : "");
    if (config->engine == ENGINE_TEZ)
        fprintf(out, "Tez%s, %s%s", config->engine_assumed ? " (assumed)" : "",
                PLURAL_TEXT(config->slots, "slot"), config->slots_assumed ? " (assumed)" : "");
    else
        fputs("MapReduce", out);
    const settings *conf = &now->settings;
    bool is_stock = conf->files.count == 0;
    fputs(is_stock ? "" : ", settings from ", out);
    text_files(out, conf->files.items, conf->files.count);
    for (int key = KEY_ENGINE + 1; key < KEY_COUNT; key++)
        is_stock &= !conf->values[key].text;
    fputs(is_stock ? ", stock defaults" : "", out);
    if (now->info.shard_count > 1)
        fprintf(out, "; shard %d of %d", now->info.shard, now->info.shard_count);
    fputc('\n', out);
}

static void print_trend(FILE *out, const trend *nights)
{
    const size_t count = nights->points.count, first = count - MIN(count, NIGHTS_SHOWN);
    if (count < 2)
        return;
    int64_t most = 0;
    for (size_t i = first; i < count; i++)
        most = MAX(most, nights->points.items[i].totals.mappers);
    text_section(out, "%-22s %11s %10s  %-*s %12s %11s", "Trend", "Mappers", "Change", BAR_WIDTH, "", "Files",
                 "Size");
    for (size_t i = first; i < count; i++) {
        const trend_point *point = &nights->points.items[i];
        fprintf(out, "  %-20s %11s %10s  ", human_moment(point->started_ms).text,
                COUNT_TEXT(point->totals.mappers),
                i ? human_change(point->totals.mappers - point[-1].totals.mappers).text : "");
        text_bar(out, point->totals.mappers, most, BAR_WIDTH);
        fprintf(out, " %12s %11s\n", COUNT_TEXT(point->totals.files), BYTES_TEXT(point->totals.bytes));
    }
}

static void print_skew(FILE *out, const warehouse_view *view, ranked_table *ranked)
{
    const table_result *tables = view->now->tables.items;
    const table_outlook *outlooks = view->outlook->tables.items;
    size_t count = 0;
    for (size_t i = 0; i < view->now->tables.count; i++) {
        const mapper_count *before = &tables[i].result.count, *after = &outlooks[i].rewritten.count;
        if (outlooks[i].rewritten.is_planned && table_has_skew(&tables[i]))
            ranked[count++] = (ranked_table){ &tables[i],
                                              llround(10 * (result_skew(&tables[i].result) -
                                                            result_skew(&outlooks[i].rewritten))),
                                              before->mappers - after->mappers };
    }
    if (count == 0)
        return;
    qsort(ranked, count, sizeof *ranked, compare_ranks);
    text_section(out, "Skew: estimates for a rewrite into %s files with %s stripes",
                 BYTES_TEXT(view->outlook->sizes.file_bytes), BYTES_TEXT(view->outlook->sizes.stripe_bytes));
    for (size_t i = 0; i < MIN(count, OFFENDERS_SHOWN); i++) {
        const stored_plan *before = &ranked[i].table->result,
                          *after = &outlooks[ranked[i].table - tables].rewritten;
        text_line(out, "  - %s: skew %.1f -> ~%.1f, mappers %s -> ~%s%s", ranked[i].table->name,
                  shown_skew(before), shown_skew(after), marked_mappers(before).text,
                  COUNT_TEXT(after->count.mappers),
                  after->count.mappers > before->count.mappers ? ", which is more" : "");
    }
    text_more(out, count, OFFENDERS_SHOWN, hints.all_advice);
}

orcplan_status print_warehouse_text(FILE *out, const warehouse_view *view, orcplan_error *error)
{
    const snapshot *now = view->now;
    plan_config config;
    TRY(settings_resolve(&now->settings, &config, error));
    TRY(print_warehouse_news(out, view, error));
    ranked_table *ranked = calloc(now->tables.count + 1, sizeof *ranked);
    if (!ranked)
        return FAIL_NO_MEMORY(error);
    if (view->outlook)
        print_advice(out, view, ADVICE_SHOWN);
    print_totals(out, now, &config);
    if (now->tables.count)
        print_tables(out, view, ranked);
    if (view->outlook) {
        print_skew(out, view, ranked);
        print_trend(out, view->trend);
    }
    free(ranked);
    return ORCPLAN_OK;
}
