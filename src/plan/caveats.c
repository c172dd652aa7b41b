#include "plan/caveats.h"

#include "base/humanize.h"
#include "split/blocks.h"

static void note_failures(plan *built)
{
    mapper_count *count = &built->count;
    const cut_outcome *outcome = &built->cut.outcome;
    const char *origin = built->request.table->origin;
    if (outcome->failures == 1)
        notes_add(&count->warnings, "hive_fails", "Hive would fail on %s%s: %s.", origin,
                  outcome->failed_file->path, outcome->failure);
    else if (outcome->failures)
        notes_add(&count->warnings, "hive_fails", "Hive would fail in %s, first on %s%s: %s.",
                  PLURAL_TEXT(outcome->failures, "place"), origin, outcome->failed_file->path,
                  outcome->failure);

    for (size_t i = 0; i < built->inputs.directories.count; i++) {
        const partition_facts *partition = built->inputs.directories.items[i].partition;
        if (partition->unlistable) {
            notes_add(&count->warnings, "listing_incomplete",
                      "Part of %s%s could not be listed, and is missing from this count.", origin,
                      partition->path);
            count_doubt(count, ACCURACY_ESTIMATE);
            break;
        }
    }
    if (built->raised_split_min && built->config.dfs_block_size_has_suffix &&
        !built->config.profile->reads_size_suffix)
        notes_add(&count->warnings, "hive_fails",
                  "Hive %s on Tez would fail: it reads dfs.blocksize as a plain number unless split.minsize "
                  "is above 1. Write the size in bytes.",
                  built->config.profile->name);
    if (notes_have(&count->warnings, "hive_fails"))
        count_doubt(count, ACCURACY_HIVE_FAILS);
}

static void note_race(plan *built)
{
    if (!built->inputs.contested)
        return;
    count_doubt(&built->count, ACCURACY_RANGE);
    notes_add(&built->count.warnings, "hybrid_race",
              "HYBRID gives ETL to whichever directories it lists before passing %s, and %s in that race. "
              "The count is for name order; all BI and all ETL indicate the range. Set "
              "hive.exec.orc.split.strategy to end the race.",
              PLURAL_TEXT(built->inputs.etl_threshold, "file"),
              built->inputs.contested == 1 ? "one is" : "several are");
}

static void note_not_modelled(plan *built, bool is_on, const char *what)
{
    if (!is_on)
        return;
    notes_add(&built->count.warnings, "not_modelled", "%s, which orcplan does not model.", what);
    count_doubt(&built->count, ACCURACY_ESTIMATE);
}

static void note_formats(plan *built)
{
    size_t assumed = 0;
    const partition_facts *first = NULL;
    for (size_t i = 0; i < built->inputs.directories.count; i++) {
        const input_directory *directory = &built->inputs.directories.items[i];
        if (directory->partition->format_assumed && assumed++ == 0)
            first = directory->partition;
    }
    if (first)
        notes_add(&built->count.assumptions, "format_assumed",
                  "No known magic was found in %s (%s%s%s), so %s is assumed; --stored-as overrides that.",
                  PLURAL_TEXT(assumed, "directory"), assumed > 1 ? "first " : "",
                  built->request.table->origin, first->path, format_name(first->format));
}

void add_caveats(plan *built)
{
    const table_facts *table = built->request.table;
    const plan_config *config = &built->config;
    mapper_count *count = &built->count;
    note_failures(built);
    note_race(built);
    note_formats(built);
    notes_append(&count->assumptions, &table->assumptions);
    notes_append(&count->warnings, &table->warnings);
    if (table->is_estimate)
        count_doubt(count, ACCURACY_ESTIMATE);
    if (built->cut.outcome.tails_missing) {
        notes_add(&count->assumptions, "tails_missing",
                  "Hive would read %s that orcplan has not; those files are cut by blocks.",
                  PLURAL_TEXT(built->cut.outcome.tails_missing, "tail"));
        count_doubt(count, ACCURACY_ESTIMATE);
    }
    if (built->inputs.files_left_out)
        notes_add(&count->warnings, "subdirectories_skipped",
                  "Hive skips %s in sub-directories, as %s is off.",
                  PLURAL_TEXT(built->inputs.files_left_out, "file"), key_name(KEY_RECURSIVE));
    if (config->engine != ENGINE_TEZ)
        return;
    note_not_modelled(
        built, config->llap_mode && config->llap_consistent_splits,
        "hive.llap.client.consistent.splits groups splits by LLAP daemon instead of by replica");
    /* It needs a filter on a bucketed table. Without a definition, only turning it on suggests buckets. */
    const query *scan = built->request.query;
    const bool may_have_buckets =
        scan->table.columns ? scan->table.bucket_count > 0 : !config->profile->bucket_pruning;
    note_not_modelled(built, config->bucket_pruning && scan->filter && may_have_buckets,
                      "hive.tez.bucket.pruning can drop the splits of whole buckets");
    note_not_modelled(built, config->compactor_grouping,
                      "hive.split.grouping.mode=compactor makes one group a bucket");
}

static key_set keys_of_grouper(const tez_record *record)
{
    key_set keys =
        record->bound == BOUND_SPLIT_COUNT
            ? KEY_BIT(KEY_GROUPING_SPLIT_COUNT)
            : KEY_BIT(KEY_GROUPING_SPLIT_COUNT) | KEY_BIT(KEY_GROUPING_MIN) | KEY_BIT(KEY_GROUPING_MAX);
    if (!record->skipped)
        keys |= KEY_BIT(KEY_GROUPING_BY_LENGTH) | KEY_BIT(KEY_GROUPING_BY_COUNT) |
                KEY_BIT(KEY_GROUPING_NODE_LOCAL_ONLY) | KEY_BIT(KEY_GROUPING_REPEATABLE);
    for (size_t i = 0; i < record->step_count; i++)
        if (record->steps[i].kind == STEP_RACKS)
            keys |= KEY_BIT(KEY_GROUPING_RACK_REDUCTION);
    return keys;
}

static key_set keys_of_source(const plan *built, const split_source *source)
{
    const setting_key block_key = block_size_key(source->file);
    const key_set block_size = block_key == KEY_COUNT ? 0 : KEY_BIT(block_key);
    if (source->method == CUT_ETL)
        return block_size | KEY_BIT(KEY_SPLIT_MIN) | KEY_BIT(KEY_SPLIT_MAX) |
               (built->raised_split_min ? KEY_BIT(KEY_DFS_BLOCK_SIZE) | KEY_BIT(KEY_GROUPING_MIN) : 0);
    if (built->rules.is_blob_store && built->config.profile->cuts_blobs)
        return KEY_BIT(KEY_BLOB_SPLIT_SIZE) | KEY_BIT(KEY_BLOB_SCHEMES);
    return source->file->placement == PLACED_NOWHERE ? block_size : 0;
}

key_set keys_used_by(const plan *built)
{
    key_set keys = 0;
    for (size_t i = 0; i < built->sources.count; i++)
        keys |= keys_of_grouper(&built->sources.items[i].record);
    if (built->splits_given)
        return keys;
    keys |= KEY_BIT(KEY_ENGINE) | KEY_BIT(KEY_TEZ_INPUT_FORMAT) | KEY_BIT(KEY_SPLITS_IN_AM) |
            KEY_BIT(KEY_STRATEGY) | KEY_BIT(KEY_GROUPING_WAVES);
    if (built->config.strategy == STRATEGY_HYBRID)
        keys |= KEY_BIT(KEY_SPLIT_MAX);
    for (size_t i = 0; i < built->inputs.sources.count; i++)
        keys |= keys_of_source(built, &built->inputs.sources.items[i]);
    return keys;
}
