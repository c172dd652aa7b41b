#include "cli/options_storage.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "cli/progress.h"
#include "report/text.h"

static orcplan_status set_threads(void *field, const char *value, orcplan_error *error)
{
    int64_t threads;
    TRY(parse_integer(value, 1, MAX_THREADS, &threads, error));
    *(int *)field = (int)threads;
    return ORCPLAN_OK;
}

static orcplan_status choose_io(void *field, const char *value, orcplan_error *error)
{
    int engine;
    TRY(parse_choice(value, "auto|uring|pread", &engine, error));
    *(io_engine *)field = (io_engine)engine;
    return ORCPLAN_OK;
}

#define FIELD(name) offsetof(access_options, name)

const option_spec access_option_specs[] = {
    { "threads", "N", "Workers; one a core unless given. Never changes the result.", set_threads,
      FIELD(threads) },
    { "io", "auto|uring|pread", "How local files are read; auto uses io_uring where it is allowed.",
      choose_io, FIELD(storage.io) },
    { 0 },
};

const option_spec placement_option_specs[] = {
    { "blocks", "FILE", "Block placement: the output of hdfs fsck -files -blocks -locations [-racks].",
      option_text, FIELD(placement.blocks_file) },
    { "hosts", "FILE", "Names for its addresses: hdfs dfsadmin -report, or a hosts file.", option_text,
      FIELD(placement.hosts_file) },
    { "topology", "FILE", "Hadoop's table of hosts and their racks.", option_text,
      FIELD(placement.topology_file) },
    { "mount", "A=B", "The report's path A is mounted at B. Repeats.", option_texts, FIELD(mounts) },
    { 0 },
};

static orcplan_status parse_locations(const storage_options *options, const char *const *locations,
                                      size_t count, file_access *out, const char **origin,
                                      orcplan_error *error)
{
    out->paths = ARENA_NEW(&out->memory, const char *, count);
    if (!out->paths)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        storage_location location;
        TRY(location_parse(locations[i], options, &out->memory, &location, error));
        if (i > 0 && strcmp(location.origin, *origin) != 0)
            return FAIL(error, ORCPLAN_EINVAL, "%s and %s are on different file systems", locations[0],
                        locations[i]);
        *origin = location.origin;
        out->paths[out->path_count++] = location.path;
    }
    return ORCPLAN_OK;
}

orcplan_status access_open(const access_options *options, settings *given, const char *const *locations,
                           size_t count, file_access *out, orcplan_error *error)
{
    *out = (file_access){ .threads = options->threads, .is_quiet = options->is_quiet };
    storage_options reaching = options->storage;
    reaching.settings = given;
    const char *origin = "";
    TRY(parse_locations(&reaching, locations, count, out, &origin, error));
    TRY(storage_open(&out->storage, origin, &reaching, error));
    if (out->storage->notice && !out->is_quiet)
        text_line(stderr, "orcplan: %s", out->storage->notice);

    const double start = clock_ms();
    placement_options placing = options->placement;
    placing.mounts = options->mounts.items;
    placing.mount_count = options->mounts.count;
    TRY(placement_load(&out->placement, &placing, options->threads, error));
    out->placement_ms = clock_ms() - start;
    return ORCPLAN_OK;
}

scan access_scan(const file_access *opened, const query *scanned, table_facts *table)
{
    return (scan){ .storage = opened->storage,
                   .placement = opened->placement,
                   .query = scanned,
                   .threads = opened->threads,
                   .progress = opened->is_quiet ? (scan_progress){ 0 } : progress_start(),
                   .table = table };
}

void access_close(file_access *opened)
{
    placement_free(opened->placement);
    storage_close(opened->storage);
    arena_free(&opened->memory);
}

void access_options_free(access_options *options)
{
    ARRAY_FREE(&options->mounts);
}
