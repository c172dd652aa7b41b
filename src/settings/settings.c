#include "settings/settings.h"

#include "base/util.h"
#include "settings/advice.h"
#include "settings/syntax.h"

const hive_profile *settings_profile(const settings *conf)
{
    return conf->profile ? conf->profile : profile_default();
}

orcplan_status settings_choose_hive(settings *conf, span version, orcplan_error *error)
{
    return profile_find(version, &conf->profile, &conf->unprofiled, error);
}

const char *settings_hive_name(const settings *conf)
{
    return *conf->unprofiled.text ? conf->unprofiled.text : settings_profile(conf)->name;
}

int32_t settings_slots(const settings *conf)
{
    return conf->has_slots ? conf->slots : ASSUMED_SLOTS;
}

static bool is_connection_key(span key)
{
    static const char *const prefixes[] = {
        "fs.defaultFS",
        "fs.default.name",
        "fs.s3a.",
        "dfs.nameservices",
        "dfs.ha.",
        "dfs.namenode.",
        "dfs.http.",
        "dfs.https.",
        "dfs.webhdfs.",
        "hadoop.security.authentication",
        "hadoop.rpc.protection",
        "ipc.client.fallback-to-simple-auth-allowed",
        "dfs.client.",
        "dfs.data.transfer.protection",
        "dfs.encrypt.data.transfer",
        "dfs.block.access.token.enable",
        "fs.s3.impl",
        "fs.s3n.impl",
        "fs.hdfs.impl",
        "fs.viewfs.",
        "hive.metastore.",
        "metastore.",
        "hive.tez.container.size",
        "mapreduce.map.memory.mb",
    };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts_with(key, prefixes[i]))
            return true;
    return false;
}

static orcplan_status keep_value(settings *conf, setting_value *into, span value, const char *origin,
                                 orcplan_error *error)
{
    const setting_value kept = { .text = arena_strndup(&conf->memory, value.data, value.size),
                                 .origin = arena_strdup(&conf->memory, origin) };
    if (!kept.text || !kept.origin)
        return FAIL_NO_MEMORY(error);
    *into = kept;
    return ORCPLAN_OK;
}

orcplan_status settings_set(settings *conf, span key, span value, const char *origin, orcplan_error *error)
{
    key = span_trim(key);
    const setting_key ours = key_find(key);
    if (ours != KEY_COUNT) {
        bool truth;
        if (key_syntax_of(ours) == SYNTAX_BOOLEAN && !syntax_boolean(value, &truth))
            notes_add(&conf->warnings, "setting_ignored",
                      "%s (%s) is neither true nor false, so Hive takes its default.", key_name(ours),
                      origin);
        TRY(keep_value(conf, &conf->values[ours], value, origin, error));
    } else {
        TRY(advise_on_foreign_key(conf, key, origin, error));
        if (query_key_find(key) != QUERY_KEY_COUNT)
            TRY(keep_value(conf, &conf->query_values[query_key_find(key)], value, origin, error));
        if (is_connection_key(key) && !map_set(&conf->connection, key, span_trim(value)))
            return FAIL_NO_MEMORY(error);
    }
    return notes_status(&conf->warnings, error);
}

orcplan_status settings_overlay(settings *conf, const settings *stronger, orcplan_error *error)
{
    if (stronger->profile) {
        conf->profile = stronger->profile;
        conf->is_profile_assumed = stronger->is_profile_assumed;
        conf->unprofiled = stronger->unprofiled;
    }
    if (stronger->has_slots) {
        conf->has_slots = true;
        conf->slots = stronger->slots;
        conf->has_queue_memory = stronger->has_queue_memory;
        conf->queue_bytes = stronger->queue_bytes;
    }
    for (size_t i = 0; i < names_count(&stronger->final_keys); i++)
        if (names_add(&conf->final_keys, stronger->final_keys.by_id.items[i]) == NO_NAME)
            return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < stronger->bystanders.count; i++)
        TRY(advise_on_foreign_key(conf, span_of(stronger->bystanders.items[i]), "", error));
    for (setting_key key = 0; key < KEY_COUNT; key++) {
        const setting_value *value = &stronger->values[key];
        if (value->text) {
            TRY(keep_value(conf, &conf->values[key], span_of(value->text), value->origin, error));
            conf->values[key].is_incidental = value->is_incidental;
            conf->values[key].is_inherited = value->is_inherited;
        }
    }
    for (query_key key = 0; key < QUERY_KEY_COUNT; key++) {
        const setting_value *value = &stronger->query_values[key];
        if (value->text)
            TRY(keep_value(conf, &conf->query_values[key], span_of(value->text), value->origin, error));
    }
    if (!map_merge(&conf->connection, &stronger->connection))
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < stronger->files.count; i++) {
        const char *file = arena_strdup(&conf->memory, stronger->files.items[i]);
        if (!file || !ARRAY_PUSH(&conf->files, file))
            return FAIL_NO_MEMORY(error);
    }
    notes_append(&conf->warnings, &stronger->warnings);
    return notes_status(&conf->warnings, error);
}

setting_value settings_get(const settings *conf, setting_key key)
{
    return conf->values[key].text
               ? conf->values[key]
               : (setting_value){ .text = key_default(key, settings_profile(conf)), .origin = "default" };
}

/* Hive takes the first of these keys that is above 0. YARN may round a container up, but Hive divides by what
 * it asked for. */
static orcplan_status divide_queue(const settings *conf, queue_division *queue, orcplan_error *error)
{
    static const char *const keys[] = { "hive.tez.container.size", "mapreduce.map.memory.mb" };
    *queue =
        (queue_division){ conf->queue_bytes, .container_mb = 1024, .container_origin = "Hadoop's default" };
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *value = settings_connection_value(conf, keys[i]);
        int64_t megabytes = 0;
        if (value && (!span_to_int64(span_of(value), &megabytes) || megabytes > INT32_MAX))
            return FAIL(error, ORCPLAN_EINVAL, "%s is \"%s\", which is not a whole number of megabytes",
                        keys[i], value);
        if (megabytes > 0) {
            *queue = (queue_division){ conf->queue_bytes, 0, (int32_t)megabytes, keys[i] };
            break;
        }
    }
    queue->slots = (int32_t)MIN((queue->bytes >> 20) / queue->container_mb, INT32_MAX);
    return ORCPLAN_OK;
}

orcplan_status settings_divide_queue(settings *conf, orcplan_error *error)
{
    queue_division queue = { .slots = conf->slots };
    if (conf->has_queue_memory)
        TRY(divide_queue(conf, &queue, error));
    conf->slots = queue.slots;
    return ORCPLAN_OK;
}

orcplan_status settings_resolve(const settings *conf, plan_config *config, orcplan_error *error)
{
    _Static_assert(KEY_ENGINE == 0, "the engine decides which other keys are read");
    *config = (plan_config){ .profile = settings_profile(conf),
                             .hive_assumed = !conf->profile || conf->is_profile_assumed,
                             .engine_assumed =
                                 !conf->values[KEY_ENGINE].text && settings_profile(conf)->stock_engine_is_mr,
                             .unprofiled = *conf->unprofiled.text ? conf->unprofiled.text : NULL,
                             .slots = settings_slots(conf),
                             .slots_assumed = !conf->has_slots };
    if (conf->has_queue_memory) {
        TRY(divide_queue(conf, &config->queue, error));
        config->slots = config->queue.slots;
    }
    for (setting_key key = 0; key < KEY_COUNT; key++) {
        const setting_value value = settings_get(conf, key);
        const orcplan_status status = key_apply(key, value.text, config, error);
        if (status != ORCPLAN_OK && key_is_read_on(key, config->engine)) {
            if (strstr(value.text, "${"))
                error_format(error, "%s=%.80s: that variable is not defined there; give the value with --set",
                             key_name(key), value.text);
            error_prefix(error, "%s: ", value.origin);
            return status;
        }
        if (status != ORCPLAN_OK)
            TRY(key_apply(key, key_default(key, config->profile), config, error));
    }
    return ORCPLAN_OK;
}

const char *settings_connection_value(const settings *conf, const char *key)
{
    return map_find(&conf->connection, span_of(key));
}

void settings_free(settings *conf)
{
    ARRAY_FREE(&conf->files);
    map_free(&conf->connection);
    names_free(&conf->final_keys);
    ARRAY_FREE(&conf->bystanders);
    notes_free(&conf->warnings);
    arena_free(&conf->memory);
    *conf = (settings){ 0 };
}
