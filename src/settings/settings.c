#include "settings/settings.h"

#include "base/util.h"
#include "settings/advice.h"
#include "settings/syntax.h"

const hive_profile *settings_profile(const settings *given)
{
    return given->profile ? given->profile : profile_default();
}

int32_t settings_slots(const settings *given)
{
    return given->has_slots ? given->slots : ASSUMED_SLOTS;
}

static bool is_connection_key(span key)
{
    static const char *const prefixes[] = {
        "fs.defaultFS", "fs.default.name",
        "fs.s3a.",      "dfs.nameservices",
        "dfs.ha.",      "dfs.namenode.",
        "dfs.http.",    "dfs.https.",
        "dfs.webhdfs.", "hadoop.security.authentication",
    };
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts_with(key, prefixes[i]))
            return true;
    return false;
}

static orcplan_status keep_connection_value(settings *given, span key, span value, orcplan_error *error)
{
    const named_value kept = { arena_strndup(&given->memory, key.data, key.size),
                               arena_strndup(&given->memory, value.data, value.size) };
    return kept.key && kept.text && ARRAY_PUSH(&given->connection, kept) ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
}

static orcplan_status keep_value(settings *given, setting_key key, span value, const char *origin,
                                 orcplan_error *error)
{
    const setting_value kept = { .text = arena_strndup(&given->memory, value.data, value.size),
                                 .origin = arena_strdup(&given->memory, origin) };
    if (!kept.text || !kept.origin)
        return FAIL_NO_MEMORY(error);
    given->values[key] = kept;
    return ORCPLAN_OK;
}

orcplan_status settings_set(settings *given, span key, span value, const char *origin, orcplan_error *error)
{
    key = span_trim(key);
    const setting_key ours = key_find(key);
    if (ours != KEY_COUNT) {
        bool truth;
        if (key_syntax_of(ours) == SYNTAX_BOOLEAN && !syntax_boolean(value, &truth))
            notes_add(&given->warnings, "setting_ignored",
                      "%s (%s) is neither true nor false, so Hive takes its default.", key_name(ours),
                      origin);
        TRY(keep_value(given, ours, value, origin, error));
    } else {
        TRY(advise_on_foreign_key(given, key, origin, error));
        if (is_connection_key(key))
            TRY(keep_connection_value(given, key, span_trim(value), error));
    }
    return notes_status(&given->warnings, error);
}

orcplan_status settings_overlay(settings *given, const settings *stronger, orcplan_error *error)
{
    if (stronger->profile)
        given->profile = stronger->profile;
    if (stronger->has_slots) {
        given->has_slots = true;
        given->slots = stronger->slots;
    }
    given->final_keys |= stronger->final_keys;
    for (size_t i = 0; i < stronger->bystanders.count; i++)
        TRY(advise_on_foreign_key(given, span_of(stronger->bystanders.items[i]), "", error));
    for (setting_key key = 0; key < KEY_COUNT; key++) {
        const setting_value *value = &stronger->values[key];
        if (value->text) {
            TRY(keep_value(given, key, span_of(value->text), value->origin, error));
            given->values[key].is_incidental = value->is_incidental;
        }
    }
    for (size_t i = 0; i < stronger->connection.count; i++)
        TRY(keep_connection_value(given, span_of(stronger->connection.items[i].key),
                                  span_of(stronger->connection.items[i].text), error));
    for (size_t i = 0; i < stronger->files.count; i++) {
        const char *file = arena_strdup(&given->memory, stronger->files.items[i]);
        if (!file || !ARRAY_PUSH(&given->files, file))
            return FAIL_NO_MEMORY(error);
    }
    notes_append(&given->warnings, &stronger->warnings);
    return notes_status(&given->warnings, error);
}

setting_value settings_get(const settings *given, setting_key key)
{
    return given->values[key].text
               ? given->values[key]
               : (setting_value){ .text = key_default(key, settings_profile(given)), .origin = "default" };
}

orcplan_status settings_resolve(const settings *given, plan_config *config, orcplan_error *error)
{
    _Static_assert(KEY_ENGINE == 0, "the engine decides which other keys are read");
    *config = (plan_config){ .profile = settings_profile(given),
                             .slots = settings_slots(given),
                             .slots_assumed = !given->has_slots };
    for (setting_key key = 0; key < KEY_COUNT; key++) {
        const setting_value value = settings_get(given, key);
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

const char *settings_connection_value(const settings *given, const char *key)
{
    for (size_t i = given->connection.count; i-- > 0;)
        if (strcmp(given->connection.items[i].key, key) == 0)
            return given->connection.items[i].text;
    return NULL;
}

void settings_free(settings *given)
{
    ARRAY_FREE(&given->files);
    ARRAY_FREE(&given->connection);
    ARRAY_FREE(&given->bystanders);
    notes_free(&given->warnings);
    arena_free(&given->memory);
    *given = (settings){ 0 };
}
