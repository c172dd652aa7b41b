#include "settings/advice.h"

#include <stdio.h>

#include "base/suggest.h"
#include "base/util.h"

/* Keys that people set to change the mapper count, and that do not. The first prefix that matches counts. */
typedef struct {
    const char *prefixes[4];
    const char *why;
} bystander_family;

static const char only_through_slots[] = "it matters only through the free slots, which are free memory / "
                                         "task memory; give the free memory with --queue-memory";

static const bystander_family families[] = {
    { { "hive.merge." }, "hive.merge.* merges the files that a query writes, not those that it reads" },
    { { "hive.exec.orc.zerocopy" }, "it changes how a mapper reads, not how splits are cut" },
    { { "hive.exec.schema.evolution" }, "splits are cut and weighed by the table's column names either way" },
    { { "hive.orc.splits.", "hive.orc.compute.splits.", "hive.orc.cache." },
      "it changes how splits are computed and shipped, not where they fall" },
    { { "orc.", "hive.exec.orc.default." },
      "it concerns writing or decoding ORC files, and existing files keep their stripes" },
    { { "hive.exec.reducers.", "mapred.reduce.tasks", "mapreduce.job.reduces" }, "it concerns reducers" },
    { { "hive.tez.container.size", "mapreduce.map.memory.mb" }, only_through_slots },
};

static const bystander_family *family_of(span key)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (const char *const *prefix = families[i].prefixes; *prefix; prefix++)
            if (span_starts_with(key, *prefix))
                return &families[i];
    return NULL;
}

typedef struct {
    char text[96];
    size_t size;
} bare_name;

/* Without punctuation, which is what people most often get wrong. Empty if too long to be near any key. */
static bare_name bare(span name)
{
    bare_name out = { .size = 0 };
    for (size_t i = 0; name.size < sizeof out.text && i < name.size; i++)
        if (ascii_is_letter(name.data[i]) || ascii_is_digit(name.data[i]))
            out.text[out.size++] = name.data[i];
    return out;
}

static void offer(span typed, const char *name, suggestion *best)
{
    const bare_name a = bare(typed), b = bare(span_of(name));
    const size_t allowed = b.size < 18 ? 1 : 2;
    if (a.size > b.size + allowed || b.size > a.size + allowed)
        return;
    const size_t distance = edit_distance((span){ a.text, a.size }, (span){ b.text, b.size });
    if (distance <= allowed && (!best->nearest || distance < best->distance))
        *best = (suggestion){ .nearest = name, .distance = distance };
}

static const char *meant_by(span key)
{
    static const char *const real_keys[] = { "fs.s3.block.size", "fs.s3n.block.size", "kfs.blocksize" };
    static const struct {
        const char *typed, *meant;
    } beginnings[] = {
        { "", "" },
        { "hive.", "" },
        { "tez.am.grouping.", "tez.grouping." },
        { "tez.grouping.", "tez.grouping.split-" },
        { "tez.grouping.split", "tez.grouping." },
        { "mapreduce.", "mapred." },
        { "mapred.", "mapreduce." },
        { "hive.orc.", "hive.exec.orc." },
    };
    for (size_t i = 0; i < COUNT_OF(real_keys); i++)
        if (span_is(key, real_keys[i]))
            return NULL;
    if (memchr(key.data, ':', key.size)) /* a variable */
        return NULL;
    suggestion best = { 0 };
    for (size_t i = 0; i < COUNT_OF(beginnings); i++) {
        span rest = key;
        char typed[sizeof(bare_name)];
        if (!span_take_nocase(&rest, beginnings[i].typed))
            continue;
        snprintf(typed, sizeof typed, "%s%.*s", beginnings[i].meant, SPAN_ARGS(rest));
        for (setting_key ours = 0; ours < KEY_COUNT; ours++) {
            offer(span_of(typed), key_name(ours), &best);
            if (key_old_name(ours))
                offer(span_of(typed), key_old_name(ours), &best);
        }
    }
    return best.nearest;
}

orcplan_status advise_on_foreign_key(settings *conf, span key, const char *origin, orcplan_error *error)
{
    const char *meant = meant_by(key);
    if (meant) {
        notes_add(&conf->warnings, "setting_misspelt", "%.*s (%s) is not a setting; did you mean %s?",
                  SPAN_ARGS(key), origin, meant);
        return ORCPLAN_OK;
    }
    const bystander_family *family = family_of(key);
    if (!family)
        return ORCPLAN_OK;
    for (size_t i = 0; i < conf->bystanders.count; i++)
        if (family_of(span_of(conf->bystanders.items[i])) == family)
            return ORCPLAN_OK;
    const char *name = arena_strndup(&conf->memory, key.data, key.size);
    return name && ARRAY_PUSH(&conf->bystanders, name) ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
}

static const char *why_grouping_key_is_unused(setting_key key, const plan_config *config, key_set used)
{
    if (config->tez_input_format != INPUT_FORMAT_HIVE)
        return "Tez groups only the splits of HiveInputFormat";
    if (!config->splits_in_am)
        return "with hive.compute.splits.in.am off, Tez does not group splits";
    if (!(used & KEY_BIT(KEY_GROUPING_SPLIT_COUNT)))
        return "there are no splits to group";
    if (key == KEY_GROUPING_MIN || key == KEY_GROUPING_MAX || key == KEY_GROUPING_WAVES)
        return config->grouping.split_count > 0 ? "tez.grouping.split-count overrides it" : NULL;
    return used & KEY_BIT(KEY_GROUPING_BY_LENGTH) ? NULL : "grouping was skipped";
}

static const char *why_size_is_unused(setting_key key, const plan_config *config, key_set used, bool combines)
{
    if (combines)
        return key == KEY_SPLIT_MIN ? "CombineHiveInputFormat goes by split.minsize.per.node and .per.rack"
                                    : NULL;
    if (!(used & KEY_BIT(KEY_STRATEGY)))
        return key == KEY_SPLIT_MAX ? "HiveInputFormat applies it only to ORC files" : NULL;
    if (config->strategy == STRATEGY_ETL)
        return NULL;
    return config->strategy == STRATEGY_BI
               ? "the BI strategy cuts ORC files by blocks, whatever the split sizes"
               : "HYBRID chose BI, which cuts ORC files by blocks, whatever the split sizes";
}

/* NULL for keys that nobody counts on. */
static const char *why_unused(setting_key key, const plan_config *config, key_set used)
{
    const bool on_tez = config->engine == ENGINE_TEZ;
    const bool combines =
        (on_tez ? config->tez_input_format : config->mr_input_format) == INPUT_FORMAT_COMBINE;
    if (!key_is_read_on(key, config->engine))
        return on_tez ? "it is for MapReduce, and Tez goes by hive.tez.input.format"
                      : "it is for Tez, and this plan is for MapReduce";
    if (span_starts_with(span_of(key_name(key)), "tez.grouping."))
        return why_grouping_key_is_unused(key, config, used);
    switch (key) {
    case KEY_SPLIT_MIN:
    case KEY_SPLIT_MAX:
        return why_size_is_unused(key, config, used, combines);
    case KEY_SPLIT_MIN_PER_NODE:
    case KEY_SPLIT_MIN_PER_RACK:
        return combines ? NULL : "only CombineHiveInputFormat reads it";
    case KEY_STRATEGY:
        return combines ? "CombineHiveInputFormat cuts ORC files by blocks, with no strategy"
                        : "no ORC file is read";
    case KEY_JOB_MAPS:
        return on_tez && config->splits_in_am
                   ? "Tez starts from the free slots instead"
                   : "it is only a hint, and this scan's input format does not take it";
    default:
        return NULL;
    }
}

void settings_explain_unused(const settings *conf, const plan_config *config, key_set used, notes *warnings)
{
    for (setting_key key = 0; key < KEY_COUNT; key++) {
        const setting_value *value = &conf->values[key];
        if (!value->text || value->is_inherited || (used & KEY_BIT(key)) ||
            (value->is_incidental &&
             span_is(span_trim(span_of(value->text)), key_default(key, config->profile))))
            continue;
        const char *why = why_unused(key, config, used);
        if (why)
            notes_add(warnings, "setting_unused", "%s has no effect here: %s.", key_name(key), why);
    }
    for (size_t i = 0; i < conf->bystanders.count; i++) {
        const char *name = conf->bystanders.items[i], *why = family_of(span_of(name))->why;
        if (why != only_through_slots || !conf->has_queue_memory)
            notes_add(warnings, "setting_unused", "%s has no effect here: %s.", name, why);
    }
}
