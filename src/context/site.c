#include "context/site.h"

#include <limits.h>
#include <stdio.h>

#include "base/util.h"

static const struct site_folder {
    const char *variable, *home_variable, *in_home, *usual;
} folders[] = {
    { "HADOOP_CONF_DIR", "HADOOP_HOME", "etc/hadoop", "/etc/hadoop/conf" },
    { "TEZ_CONF_DIR", "TEZ_HOME", "conf", "/etc/tez/conf" },
    { "HIVE_CONF_DIR", "HIVE_HOME", "conf", "/etc/hive/conf" },
};

static orcplan_status load_named(settings *site, const char *variable, const char *path, orcplan_error *error)
{
    const orcplan_status status = settings_load(site, path, error);
    if (status == ORCPLAN_ENOENT)
        notes_add(&site->warnings, "no_settings", "%s gives no settings: %s.", variable, error->message);
    else if (status != ORCPLAN_OK)
        error_prefix(error, "%s (--no-site-conf leaves it out): ", variable);
    return status == ORCPLAN_ENOENT ? ORCPLAN_OK : status;
}

static orcplan_status load_usual(settings *site, const struct site_folder *folder, orcplan_error *error)
{
    const char *home = getenv(folder->home_variable);
    char in_home[PATH_MAX];
    snprintf(in_home, sizeof in_home, "%s/%s", home ? home : "", folder->in_home);
    orcplan_status status = home && *home ? settings_load(site, in_home, error) : ORCPLAN_ENOENT;
    if (status == ORCPLAN_ENOENT)
        status = settings_load(site, folder->usual, error);
    if (status == ORCPLAN_OK || status == ORCPLAN_ENOENT)
        return ORCPLAN_OK;
    error_prefix(error, "the site files (--no-site-conf leaves them out): ");
    return status;
}

static orcplan_status load_folders(settings *site, bool looks_around, orcplan_error *error)
{
    const char *previous = "";
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *path = getenv(folders[i].variable);
        const size_t loaded = site->files.count;
        if (!path && looks_around)
            TRY(load_usual(site, &folders[i], error));
        else if (path && *path && strcmp(path, previous) != 0)
            TRY(load_named(site, folders[i].variable, path, error));
        if (site->files.count > loaded)
            previous = path ? path : "";
    }
    return ORCPLAN_OK;
}

orcplan_status settings_underlay(settings *conf, const settings *weaker, orcplan_error *error)
{
    settings layered = { 0 };
    orcplan_status status = settings_overlay(&layered, weaker, error);
    layered.bystanders.count = 0;
    for (setting_key key = 0; key < KEY_COUNT; key++)
        layered.values[key].is_inherited = true;
    if (status == ORCPLAN_OK)
        status = settings_overlay(&layered, conf, error);
    settings_free(status == ORCPLAN_OK ? conf : &layered);
    if (status == ORCPLAN_OK)
        *conf = layered;
    return status;
}

orcplan_status site_files_add(settings *conf, bool looks_around, orcplan_error *error)
{
    settings site = { .profile = conf->profile };
    orcplan_status status = load_folders(&site, looks_around, error);
    if (status == ORCPLAN_OK)
        status = settings_underlay(conf, &site, error);
    settings_free(&site);
    conf->has_site_files = true;
    return status;
}
