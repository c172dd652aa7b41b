#include "explain/parts.h"

#include <stdio.h>

#include "base/humanize.h"
#include "base/util.h"
#include "plan/filter.h"

enum { TERMS_NAMED = 5 };

static int64_t partitions_left_out(const plan *built)
{
    if (built->has_custom_splits)
        return 0;
    const int64_t unlisted =
        built->request.partition_count ? 0 : (int64_t)built->request.table->unlisted.count;
    return built->inputs.filter->partitions_pruned + unlisted;
}

/* A filter that keeps nothing often spells its value otherwise than the directories do, so one is shown. */
static void explain_partitions(const plan *built, notes *reasons)
{
    const table_facts *table = built->request.table;
    const char *example = table->partitions.count
                              ? table->partitions.items[built->request.first_partition].name
                              : table->unlisted.items[0];
    const human_text pruned = human_plural(partitions_left_out(built), "directory");
    if (built->inputs.partitions == 0 && example)
        notes_add(reasons, "partitions_pruned", "The filter prunes %s, such as %s.", pruned.text, example);
    else
        notes_add(reasons, "partitions_pruned", "The filter keeps %s, and prunes %s.",
                  PLURAL_TEXT(built->inputs.partitions, "partition"), pruned.text);
}

void explain_filter(const plan *built, notes *reasons)
{
    const pruning_tally *tally = &built->cut.pruning;
    if (partitions_left_out(built) && !built->inputs.filter->is_false)
        explain_partitions(built, reasons);
    if (tally->stripes_pruned)
        notes_add(reasons, "stripes_pruned",
                  "Stripe statistics rule out %s of %s (%s), and a split ends at each gap.",
                  COUNT_TEXT(tally->stripes_pruned), PLURAL_TEXT(tally->stripes, "stripe"),
                  BYTES_TEXT(tally->bytes_pruned));
    else if (tally->stripes)
        notes_add(reasons, "stripes_kept",
                  "The filter is pushed down, but by their statistics all of %s may match. Sorting the data "
                  "by a filtered column would let it prune.",
                  PLURAL_TEXT(tally->stripes, "stripe"));
}

const char *explain_empty_scan(const plan *built)
{
    if (!built->has_custom_splits && built->inputs.filter->is_false)
        return "Hive's compiler sees that no row can match";
    if (built->inputs.partitions == 0 && partitions_left_out(built))
        return "the filter keeps no partition";
    if (built->cut.pruning.stripes_pruned)
        return "the filter rules out every stripe";
    if (built->doubts.of[DOUBT_TAILS_UNREAD].count)
        return "the files that may hold rows could not be read";
    return built->count.files                                     ? "no file holds anything to read"
           : built->doubts.of[DOUBT_SUBDIRECTORIES_SKIPPED].count ? "all the files are in sub-directories"
                                                                  : "there are no files";
}

static void name_obstacles(plan *built, const term *tree, size_t *named)
{
    static const char *const causes[] = {
        [OBSTACLE_FORM] = "only a bare column against constants can be tested",
        [OBSTACLE_CAST] = "Hive casts the column to compare it; try a constant of the column's own type",
        [OBSTACLE_TYPE] = "this release cannot test these types",
        [OBSTACLE_NULL] = "a constant is NULL, or does not convert to the column's type",
        [OBSTACLE_TUPLES] = "Hive makes it an IN over several columns, which it cannot test",
        [OBSTACLE_COMBINATIONS] = "it multiplies out to more than 256 combinations, where Hive gives up",
        [OBSTACLE_ALONE] = "Hive pushes down no filter that is only a boolean column",
        [OBSTACLE_RANDOM] = "Hive pushes down no filter that is not deterministic",
    };
    if (term_spares_data(&built->inputs.filter->compiled, tree))
        return;
    if (tree->obstacle && ++*named <= TERMS_NAMED)
        notes_add(&built->count.warnings, "not_pushed_down", "%s prunes no stripe: %s.",
                  expression_excerpt(tree->source).text, causes[tree->obstacle]);
    if (tree->overlooks_not && !tree->obstacle && built->cut.pruning.stripes)
        notes_add(&built->count.warnings, "wrong_pruning",
                  "Hive %s overlooks the NOT in %s when it tests stripes, so it skips rows that match. Write "
                  "it with < and >.",
                  built->config.profile->name, expression_excerpt(tree->source).text);
    if (tree->mistaken_for && built->cut.pruning.stripes)
        notes_add(
            &built->count.warnings, "wrong_pruning",
            "Hive %s mixes %s up with %s when it tests stripes, so it may skip rows that match. Turn %s off.",
            built->config.profile->name, expression_excerpt(tree->source).text,
            expression_excerpt(tree->mistaken_for->source).text, key_name(KEY_INDEX_FILTER));
    for (size_t i = 0; !tree->obstacle && term_is_junction(tree) && i < tree->count; i++)
        name_obstacles(built, tree->operands[i], named);
}

static void report_savings(plan *built, const plan *pushed, const char *cause, const char *change)
{
    const pruning_tally *tally = &pushed->cut.pruning;
    notes *warnings = &built->count.warnings;
    if (pushed->cut.doubts.of[DOUBT_TAILS_MISSING].count || pushed->doubts.of[DOUBT_STATISTICS_MISSING].count)
        notes_add(warnings, "pushdown_off", "%s. To see what %s would save, plan the files with --tails all.",
                  cause, change);
    else if (tally->stripes_pruned == 0)
        notes_add(warnings, "pushdown_off", "%s, but with %s no stripe would be ruled out either.", cause,
                  change);
    else
        notes_add(warnings, "pushdown_off",
                  "%s. With %s, Hive would skip %s of %s (%s) and launch %s instead of %s.", cause, change,
                  COUNT_TEXT(tally->stripes_pruned), PLURAL_TEXT(tally->stripes, "stripe"),
                  BYTES_TEXT(tally->bytes_pruned), PLURAL_TEXT(pushed->count.mappers, "mapper"),
                  COUNT_TEXT(built->count.mappers));
}

static orcplan_status advise_pushdown(plan *built, orcplan_error *error)
{
    const plan_config *config = &built->config;
    const bool uses_bi = inputs_have_cut(&built->inputs, CUT_BI), is_off = !config_pushes_filters(config);
    if (!built->inputs.filter->tests_stripes ||
        !(uses_bi || (is_off && inputs_have_cut(&built->inputs, CUT_ETL))))
        return ORCPLAN_OK;
    plan_config pushing = *config;
    pushing.ppd = pushing.ppd_storage = pushing.index_filter = true;
    pushing.strategy = uses_bi ? STRATEGY_ETL : config->strategy;

    const struct {
        bool applies;
        setting_key key;
        const char *value;
    } changes[] = {
        { uses_bi, KEY_STRATEGY, "ETL" },
        { !config->index_filter, KEY_INDEX_FILTER, "true" },
        { !config->ppd, KEY_PPD, "true" },
        { !config->ppd_storage, KEY_PPD_STORAGE, "true" },
    };
    char change[256] = "";
    for (size_t i = 0, size = 0; i < COUNT_OF(changes); i++)
        if (changes[i].applies)
            size += (size_t)snprintf(change + size, sizeof change - size, "%s%s=%s", size ? " and " : "",
                                     key_name(changes[i].key), changes[i].value);
    plan pushed;
    const orcplan_status status = plan_variant(built->request, &pushing, &pushed, error);
    if (status == ORCPLAN_OK)
        report_savings(built, &pushed,
                       is_off ? "The filter is not pushed down, so it prunes no stripe"
                              : "BI reads no tail, so the filter prunes nothing in the files that it cuts",
                       change);
    plan_free(&pushed);
    return status;
}

static void advise_shortcuts(plan *built)
{
    const statement_shape *shape = &built->request.scan->shape;
    const compiled_filter *filter = &built->inputs.filter->compiled;
    const plan_config *config = &built->config;
    const bool reads_every_row = !filter->root || term_spares_data(filter, filter->root);
    const bool is_plain = shape->selects_plainly && reads_every_row;
    const bool is_small = config->fetch_threshold < 0 || built->count.bytes <= config->fetch_threshold;
    const bool ignores_size = is_plain || (shape->has_limit && reads_every_row);
    if (shape->streams_rows &&
        (config->fetch == FETCH_MORE ? is_small || ignores_size : config->fetch == FETCH_MINIMAL && is_plain))
        notes_add(&built->count.warnings, "fetch_task",
                  "Hive would probably answer with a fetch task and launch no mapper: the statement only "
                  "selects rows, and %s. The count is for %s=none.",
                  ignores_size ? "filters on no data column"
                               : "reads no more than hive.fetch.task.conversion.threshold",
                  key_name(KEY_FETCH));
    if (shape->only_totals && reads_every_row && config->answers_from_statistics)
        notes_add(&built->count.warnings, "answered_from_statistics",
                  "If the metastore's statistics are up to date, Hive answers from them and launches no "
                  "mapper. The count is for %s=false.",
                  key_name(KEY_ANSWERS_FROM_STATISTICS));
}

orcplan_status advise_on_query(plan *built, orcplan_error *error)
{
    const term *pushed = built->inputs.filter->compiled.pushed;
    size_t named = 0;
    if (pushed && (inputs_have_cut(&built->inputs, CUT_ETL) || inputs_have_cut(&built->inputs, CUT_BI)))
        name_obstacles(built, pushed, &named);
    if (named > TERMS_NAMED)
        notes_add(&built->count.warnings, "not_pushed_down", "The same goes for %s.",
                  PLURAL_TEXT(named - TERMS_NAMED, "more term"));
    if (built->request.scan->has_statement && built->count.mappers > 0)
        advise_shortcuts(built);
    return advise_pushdown(built, error);
}
