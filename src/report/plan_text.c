/* A plan on one screen, with the answer first. */
#include <math.h>

#include "base/humanize.h"
#include "base/util.h"
#include "report/engines.h"
#include "report/plan.h"
#include "report/replay.h"
#include "report/requests.h"
#include "report/text.h"

static void print_answer(FILE *out, const plan *built)
{
    const mapper_count *count = &built->count;
    const human_text mappers = human_plural(count->mappers, "mapper");
    if (count->accuracy == ACCURACY_HIVE_FAILS)
        text_heading(out, "Hive would fail; what can be planned gives %s", mappers.text);
    else if (count->accuracy == ACCURACY_ESTIMATE)
        text_heading(out, "About %s (an estimate)", mappers.text);
    else if (count->accuracy == ACCURACY_RANGE && count->mappers_min != count->mappers_max)
        text_heading(out, "%s (Hive's own count varies: about %s to %s)", mappers.text,
                     COUNT_TEXT(count->mappers_min), COUNT_TEXT(count->mappers_max));
    else
        text_heading(out, "%s", mappers.text);

    fputs("  ", out);
    if (!built->has_custom_splits)
        fprintf(out, "%s (%s) > ", PLURAL_TEXT(count->files, "file"), BYTES_TEXT(count->bytes));
    if (count->stripes > 0)
        fprintf(out, "%s > ", PLURAL_TEXT(count->stripes, "stripe"));
    if (built->combining.pools)
        fprintf(out, "%s > %s\n", PLURAL_TEXT(count->physical_splits, "piece"),
                PLURAL_TEXT(count->mappers, "split"));
    else if (built->runs.count || count->physical_splits != count->mappers)
        fprintf(out, "%s > %s\n", PLURAL_TEXT(count->physical_splits, "split"),
                PLURAL_TEXT(count->mappers, "group"));
    else
        fprintf(out, "%s\n", PLURAL_TEXT(count->physical_splits, "split"));
}

static void print_context(FILE *out, const plan_view *view)
{
    const plan_config *config = &view->plan->config;
    const settings *conf = view->settings;
    if (view->plan->has_custom_splits)
        fprintf(out, "  Tez %s, ", config->profile->tez_release);
    else if (config_groups_on_tez(config))
        fprintf(out, "  Hive %s on Tez, %s, ", config->profile->name, PLURAL_TEXT(config->slots, "slot"));
    else
        fprintf(out, "  Hive %s on %s, %s, ", config->profile->name,
                config->engine == ENGINE_TEZ ? "Tez" : "MapReduce",
                input_format_name(config_input_format(config)));
    size_t changed = 0;
    for (setting_key key = 0; key < KEY_COUNT; key++)
        changed += key != KEY_ENGINE && conf->values[key].text != NULL;
    fputs(conf->files.count ? "settings from " : "stock defaults", out);
    text_files(out, conf->files.items, conf->files.count);
    if (conf->files.count == 0 && changed)
        fprintf(out, " but for %s", PLURAL_TEXT(changed, "setting"));
    fputc('\n', out);
    const table_facts *table = view->plan->request.table;
    if (table->files.count && table->files.items[0].placement == PLACED_LOCAL)
        fputs("  Planned as file://, on one host; for a cluster's count give --blocks or --cluster\n", out);
}

/* Equal steps if the mappers are alike, and equal ratios if they differ widely. */
static void choose_edges(int64_t least, int64_t most, int64_t *edges, int rows)
{
    const double low = (double)MAX(least, 1), ratio = (double)most / low;
    for (int i = 0; i < rows; i++) {
        const double share = (double)i / rows;
        edges[i] = ratio > 100 ? (int64_t)(low * pow(ratio, share))
                               : least + (int64_t)((double)(most - least) * share);
    }
    edges[0] = least;
    edges[rows] = most;
}

static void print_histogram(FILE *out, const plan *built)
{
    enum { ROWS = 6, BAR_WIDTH = 40 };
    const size_t count = built->grouping.groups.count;
    if (count == 0)
        return;
    int64_t least = INT64_MAX, most = 0, edges[ROWS + 1], tallies[ROWS] = { 0 }, tallest = 0;
#pragma omp parallel for num_threads(plan_workers(built)) reduction(min : least) reduction(max : most)
    for (size_t i = 0; i < count; i++) {
        const int64_t bytes = plan_group_bytes(built, i);
        least = MIN(least, bytes);
        most = MAX(most, bytes);
    }
    const int rows = most - least <= most / 20 ? 1 : (int)MIN(count, ROWS);
    choose_edges(least, most, edges, rows);
#pragma omp parallel for num_threads(plan_workers(built)) reduction(+ : tallies)
    for (size_t i = 0; i < count; i++) {
        const int64_t bytes = plan_group_bytes(built, i);
        int row = rows - 1;
        while (row > 0 && bytes < edges[row])
            row--;
        tallies[row]++;
    }
    for (int row = 0; row < rows; row++)
        tallest = MAX(tallest, tallies[row]);
    fputc('\n', out);
    text_heading(out, "Bytes per mapper");
    for (int row = 0; row < rows; row++) {
        fprintf(out, "  %9s to %-9s ", BYTES_TEXT(edges[row]), BYTES_TEXT(edges[row + 1]));
        text_bar(out, tallies[row], tallest, BAR_WIDTH);
        fprintf(out, " %s\n", COUNT_TEXT(tallies[row]));
    }
}

static void print_settings(FILE *out, const plan_view *view)
{
    fputc('\n', out);
    text_heading(out, "Settings that mattered");
    for (setting_key key = 0; key < KEY_COUNT; key++) {
        const setting_value value = settings_get(view->settings, key);
        if (view->plan->keys_used & KEY_BIT(key))
            text_line(out, "  %s=%s  (%s)", key_name(key), value.text, value.origin);
    }
}

static void print_mappers(FILE *out, const plan *built)
{
    const table_facts *table = built->request.table;
    for (size_t i = 0; i < built->grouping.groups.count; i++) {
        const split_group *group = &built->grouping.groups.items[i];
        const group_place place = plan_place(built, group);
        const char *where = place.rack         ? place.rack
                            : place.host_count ? hosts_name(&table->hosts, place.hosts[0])
                                               : "any host";
        fputc('\n', out);
        text_line(out, "Mapper %zu: %s on %s", i, BYTES_TEXT(plan_group_bytes(built, i)), where);
        for (uint32_t j = 0; j < group->count; j++) {
            const split *item = plan_member(built, group, j);
            text_line(out, "  %s%s:%lld+%lld", table->origin, item->file->path, (long long)item->offset,
                      (long long)item->length);
        }
    }
}

void print_stages(FILE *out, const stage_time *stages, size_t count)
{
    fputc('\n', out);
    text_heading(out, "Timings");
    for (size_t i = 0; i < count; i++)
        fprintf(out, "  %-8s %8s\n", stages[i].name, human_duration(stages[i].ms).text);
}

static void print_timings(FILE *out, const plan_view *view)
{
    print_stages(out, view->stages, view->stage_count);
    if (view->storage)
        fprintf(out, "  %s read with %s\n", PLURAL_TEXT(view->tails_read, "tail"), view->storage->engine);
}

void print_plan_text(FILE *out, const plan_view *view)
{
    const plan *built = view->plan;
    print_answer(out, built);
    print_context(out, view);
    if (view->logged)
        print_replay_text(out, view->logged, built);
    if (view->comparison) {
        print_engines_text(out, view->comparison);
    } else {
        text_notes(out, "Why", &built->count.reasons);
        print_histogram(out, built);
    }
    text_notes(out, "Assumptions",
               view->comparison ? &view->comparison->assumptions : &built->count.assumptions);
    text_notes(out, "Warnings", view->comparison ? &view->comparison->warnings : &built->count.warnings);
    text_notes(out, "Problems", &built->request.table->problems);
    print_requests(out, requests_of(view->storage));
    if (view->show_settings)
        print_settings(out, view);
    if (view->stages)
        print_timings(out, view);
    if (view->detail)
        print_mappers(out, built);
}
