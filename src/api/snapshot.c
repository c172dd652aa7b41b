#include "snapshot/snapshot.h"

#include "api/shared.h"

typedef struct {
    orcplan_result shown; /* first, so that the caller's pointer leads to the notes */
    orcplan_count count;
    exported_notes notes;
} exported_result;

struct orcplan_snapshot {
    snapshot *opened;
    orcplan_scan scan;
    ARRAY(exported_result *) results;
    exported_notes notes;
    arena memory;
};

/* `partition` is NULL for the whole table. */
static bool export_result(orcplan_snapshot *self, const table_result *table,
                          const partition_result *partition)
{
    const stored_plan *stored = partition ? &partition->result : &table->result;
    exported_result *out = ARENA_NEW(&self->memory, exported_result, 1);
    if (!out)
        return false;
    out->count = stored->is_planned ? export_count(&stored->count)
                                    : (orcplan_count){ .mappers = -1,
                                                       .accuracy = ORCPLAN_ESTIMATE,
                                                       .mappers_min = -1,
                                                       .mappers_max = -1,
                                                       .files = stored->count.files,
                                                       .bytes = stored->count.bytes,
                                                       .stripes = -1,
                                                       .physical_splits = -1 };
    out->shown = (orcplan_result){
        .table = table->name,
        .partition = partition ? partition->name : NULL,
        .location =
            arena_printf(&self->memory, "%s%s", table->origin, partition ? partition->path : table->path),
        .count = &out->count,
        .small_files = stored->small_files,
    };
    return out->shown.location && ARRAY_PUSH(&self->results, out) &&
           export_notes(&out->notes, &stored->count, partition ? &(notes){ 0 } : &table->problems,
                        &self->memory);
}

static orcplan_status read_results(orcplan_snapshot *self, const char *path, bool with_partitions,
                                   orcplan_error *error)
{
    TRY(snapshot_open(&self->opened, path, error));
    const snapshot *opened = self->opened;
    self->scan = (orcplan_scan){ opened->info.started_ms, opened->info.shard, opened->info.shard_count };
    bool has_room = export_notes(&self->notes, &(mapper_count){ .warnings = opened->warnings },
                                 &opened->problems, &self->memory);
    for (size_t i = 0; has_room && i < opened->tables.count; i++) {
        const table_result *table = &opened->tables.items[i];
        has_room = export_result(self, table, NULL);
        if (!with_partitions || !table->newest)
            continue;
        partition_result *partitions;
        TRY(snapshot_partitions(opened, table, &self->memory, &partitions, error));
        for (size_t j = 0; has_room && j < table->partition_count; j++)
            has_room = export_result(self, table, &partitions[j]);
    }
    return has_room ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
}

orcplan_status orcplan_snapshot_read(orcplan_snapshot **out, const char *path, int with_partitions,
                                     orcplan_error *error)
{
    *out = calloc(1, sizeof **out);
    const orcplan_status status =
        *out ? read_results(*out, path, with_partitions, ERROR_OR_SPARE(error)) : FAIL_NO_MEMORY(error);
    if (status != ORCPLAN_OK) {
        orcplan_snapshot_free(*out);
        *out = NULL;
    }
    return status;
}

void orcplan_snapshot_free(orcplan_snapshot *self)
{
    if (!self)
        return;
    snapshot_close(self->opened);
    ARRAY_FREE(&self->results);
    arena_free(&self->memory);
    free(self);
}

const orcplan_scan *orcplan_snapshot_scan(const orcplan_snapshot *self)
{
    return &self->scan;
}

const orcplan_result *orcplan_snapshot_result(const orcplan_snapshot *self, size_t index)
{
    return index < self->results.count ? &self->results.items[index]->shown : NULL;
}

const orcplan_note *orcplan_snapshot_note(const orcplan_snapshot *self, const orcplan_result *result,
                                          orcplan_note_kind kind, size_t index)
{
    return exported_note(result ? &((const exported_result *)result)->notes : &self->notes, kind, index);
}
