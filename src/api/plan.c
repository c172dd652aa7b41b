#include "explain/plan.h"

#include "api/shared.h"

/* The results are copied into the public structs, so that the internal ones stay free to change. */
struct orcplan_plan {
    settings conf;
    plan built;
    orcplan_count count;
    exported_notes notes;
    orcplan_split *splits;
    orcplan_group *groups;
    arena memory;
};

static const char *const *export_hosts(orcplan_plan *self, const uint32_t *ids, uint32_t count)
{
    const char **names = ARENA_NEW(&self->memory, const char *, count);
    for (uint32_t i = 0; names && i < count; i++)
        names[i] = hosts_name(&self->built.request.table->hosts, ids[i]);
    return names;
}

static bool export_splits(orcplan_plan *self)
{
    const split_list *splits = &self->built.cut.splits;
    const char *origin = self->built.request.table->origin;
    self->splits = ARENA_NEW(&self->memory, orcplan_split, splits->count);
    for (size_t i = 0; self->splits && i < splits->count; i++) {
        const split *from = &splits->items[i];
        self->splits[i] = (orcplan_split){
            .path =
                *origin ? arena_printf(&self->memory, "%s%s", origin, from->file->path) : from->file->path,
            .offset = from->offset,
            .length = from->length,
            .weight = from->weight,
            .hosts = export_hosts(self, from->hosts, from->host_count),
            .host_count = from->host_count,
        };
        if (!self->splits[i].path || !self->splits[i].hosts)
            return false;
    }
    return self->splits != NULL;
}

static bool export_groups(orcplan_plan *self)
{
    const grouping *mappers = &self->built.grouping;
    self->groups = ARENA_NEW(&self->memory, orcplan_group, mappers->groups.count);
    for (size_t i = 0; self->groups && i < mappers->groups.count; i++) {
        const split_group *from = &mappers->groups.items[i];
        const group_place place = plan_place(&self->built, from);
        self->groups[i] = (orcplan_group){ .splits = mappers->members.items + from->first,
                                           .split_count = from->count,
                                           .hosts = export_hosts(self, place.hosts, place.host_count),
                                           .host_count = place.host_count,
                                           .rack = place.rack };
        if (!self->groups[i].hosts)
            return false;
    }
    return self->groups != NULL;
}

static orcplan_status export_results(orcplan_plan *self, orcplan_error *error)
{
    TRY(explain_fully(&self->built, &self->conf, error));
    const mapper_count *count = &self->built.count;
    self->count = export_count(count);
    const bool exported =
        export_notes(&self->notes, count, &self->built.request.table->problems, &self->memory) &&
        export_splits(self) && export_groups(self);
    return exported ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
}

/* Plans `table`, or else groups `splits`. */
static orcplan_status build(orcplan_plan *self, const orcplan_table *table, const orcplan_splits *splits,
                            int32_t desired, const orcplan_settings *changes, orcplan_error *error)
{
    if (table && table->state != TABLE_READ)
        return FAIL(error, ORCPLAN_EINVAL, "the table has not been read");
    if (table)
        TRY(settings_overlay(&self->conf, &table->input.context.conf, error));
    if (changes)
        TRY(settings_overlay(&self->conf, &changes->conf, error));
    plan_config config;
    TRY(settings_resolve(&self->conf, &config, error));
    if (table) {
        plan_request request = table->input.request;
        request.config = &config;
        TRY(plan_build(&request, &self->built, error));
    } else {
        TRY(custom_splits_plan(&splits->custom, &config, desired, &self->built, error));
    }
    return export_results(self, error);
}

static orcplan_status new_plan(orcplan_plan **out, const orcplan_table *table, const orcplan_splits *splits,
                               int32_t desired, const orcplan_settings *changes, orcplan_error *error)
{
    USE_C_LOCALE();
    *out = calloc(1, sizeof **out);
    const orcplan_status status =
        *out ? build(*out, table, splits, desired, changes, ERROR_OR_SPARE(error)) : FAIL_NO_MEMORY(error);
    if (status != ORCPLAN_OK) {
        orcplan_plan_free(*out);
        *out = NULL;
    }
    return status;
}

orcplan_status orcplan_plan_table(orcplan_plan **out, const orcplan_table *table,
                                  const orcplan_settings *changes, orcplan_error *error)
{
    return new_plan(out, table, NULL, 0, changes, error);
}

orcplan_status orcplan_plan_splits(orcplan_plan **out, const orcplan_splits *splits, int32_t desired,
                                   const orcplan_settings *conf, orcplan_error *error)
{
    return new_plan(out, NULL, splits, desired, conf, error);
}

void orcplan_plan_free(orcplan_plan *self)
{
    if (!self)
        return;
    plan_free(&self->built);
    settings_free(&self->conf);
    arena_free(&self->memory);
    free(self);
}

const orcplan_count *orcplan_plan_count(const orcplan_plan *self)
{
    return &self->count;
}

const orcplan_note *orcplan_plan_note(const orcplan_plan *self, orcplan_note_kind kind, size_t index)
{
    return exported_note(&self->notes, kind, index);
}

const orcplan_split *orcplan_plan_split(const orcplan_plan *self, size_t index)
{
    return index < self->built.cut.splits.count ? &self->splits[index] : NULL;
}

const orcplan_group *orcplan_plan_group(const orcplan_plan *self, size_t index)
{
    return index < self->built.grouping.groups.count ? &self->groups[index] : NULL;
}
