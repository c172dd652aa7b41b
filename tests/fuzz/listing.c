/* A byte of settings, then text that is read as a listing, an fsck report, a hosts file or a topology. */
#include "gather/gather.h"
#include "planning.h"
#include "storage/storage.h"

enum { AS_LISTING, AS_BLOCKS, AS_HOSTS, AS_TOPOLOGY };

static void plan_listing(const char *path, const placement *known, plan_config config)
{
    static const char *const roots[] = { "/t" };
    /* One stripe a file, however long the listing says that it is. */
    const storage_options options = { .listing = { path, INT64_MAX, roots, 1, known } };
    table_facts table;
    REQUIRE(table_init(&table, "", NULL) == ORCPLAN_OK);
    const table_scan scan = { .table.format = config.engine == ENGINE_MR ? FORMAT_TEXT : FORMAT_ORC };
    gatherer job = { .placement = known, .scan = &scan, .threads = 1, .table = &table };
    orcplan_error error = { "" };
    if (fuzz_accepted(storage_open(&job.storage, "", &options, &error), &error) &&
        fuzz_accepted(fuzz_gather(&job, &config, &error), &error))
        fuzz_plan(&table, config, job.scan);
    storage_close(job.storage);
    table_free(&table);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span text = { (const char *)data, size };
    const unsigned choice = fuzz_choice(&text), role = choice & 3;
    const char *path = memory_file(text.data, text.size);
    const placement_options files = { .blocks_file = role == AS_BLOCKS ? path : NULL,
                                      .hosts_file = role == AS_HOSTS ? path : NULL,
                                      .topology_file = role == AS_TOPOLOGY ? path : NULL };
    placement *known = NULL;
    orcplan_error error = { "" };
    if (fuzz_accepted(placement_load(&known, &files, &error), &error) && role <= AS_BLOCKS)
        plan_listing(path, known, fuzz_config(choice >> 2));
    placement_free(known);
    return 0;
}
