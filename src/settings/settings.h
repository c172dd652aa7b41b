/* The values that a user gave for our keys, and where each came from. Keys that are not ours are dropped. */
#pragma once

#include "base/notes.h"
#include "base/text_map.h"
#include "settings/query_keys.h"

typedef struct {
    const char *text;   /* NULL if not given */
    const char *origin; /* "--set", "hive-site.xml:12" */
    bool is_incidental; /* from a site file or a dump, which also list what nobody chose */
    bool is_inherited;  /* from the cluster or a snapshot: the user expects nothing of it */
} setting_value;

/* A zeroed struct means the default profile with its stock values, and slots not given. */
typedef struct {
    const hive_profile *profile; /* NULL for the default */
    version_text unprofiled;     /* the release that `profile` stands in for, if any */
    bool has_site_files;         /* a cluster's, found through the environment */
    bool is_profile_assumed;     /* it is the default of the scan that stored these */
    bool has_slots, has_queue_memory;
    int32_t slots;
    int64_t queue_bytes; /* from which the slots follow */
    setting_value values[KEY_COUNT], query_values[QUERY_KEY_COUNT];
    ARRAY(const char *) files; /* those loaded, in order */
    text_map connection;
    ARRAY(const char *) bystanders; /* the names of keys that people wrongly expect to matter */
    name_set final_keys;            /* which later site files cannot change */
    notes warnings;
    arena memory;
} settings;

/* A later value replaces an earlier one. Copies its arguments. */
orcplan_status settings_set(settings *conf, span key, span value, const char *origin, orcplan_error *error);
/* Loads a file or a folder of site files, in any of the forms in which people hold settings. */
orcplan_status settings_load(settings *conf, const char *path, orcplan_error *error);
/* Lays `stronger` over `conf`: its values, files and warnings, and its profile and slots if it has them. */
orcplan_status settings_overlay(settings *conf, const settings *stronger, orcplan_error *error);
/* Takes a version as profile_find() does. */
orcplan_status settings_choose_hive(settings *conf, span version, orcplan_error *error);
/* The profile's name, or the version that it stands in for. */
const char *settings_hive_name(const settings *conf);
/* Those given, or else the default profile and the assumed slots. */
const hive_profile *settings_profile(const settings *conf);
int32_t settings_slots(const settings *conf);
/* The value in force; the origin of a stock value is "default". */
setting_value settings_get(const settings *conf, setting_key key);
/* Fails, naming the key and its origin, on a value that Hive would reject. `config` borrows from `conf`. */
orcplan_status settings_resolve(const settings *conf, plan_config *config, orcplan_error *error);
/* Works out `slots` if they follow from the queue's memory. Due once all settings are in. */
orcplan_status settings_divide_queue(settings *conf, orcplan_error *error);
/* Adds a line for each given setting that people expect to matter but that is not in `used`, saying why. */
void settings_explain_unused(const settings *conf, const plan_config *config, key_set used, notes *warnings);
/* A value of the keys that say how to reach a storage (fs.defaultFS, dfs.namenode.*, fs.s3a.*), or NULL.
 * These may be secrets: never print or store one. */
const char *settings_connection_value(const settings *conf, const char *key);
void settings_free(settings *conf);
