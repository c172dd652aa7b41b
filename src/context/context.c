#include "context/context.h"

#include "base/clock.h"
#include "catalog/ddl.h"
#include "catalog/metastore/endpoint.h"
#include "catalog/open.h"
#include "context/site.h"

static orcplan_status check_options(const plan_context *context, orcplan_error *error)
{
    const placement_options *placing = &context->placing;
    const listing_options *listed = &context->storages.options.listing;
    const char *conflict =
        placing->blocks_file && placing->cluster.hosts
            ? "--blocks and --cluster both say where blocks are; give one"
        : context->mounts.count && !placing->blocks_file ? "--mount needs --blocks"
        : placing->hosts_file && !placing->blocks_file && !placing->topology_file && !listed->file
            ? "--hosts needs --blocks, --listing or --topology"
        : context->snapshot_path && (context->export_path || context->metastore_uris)
            ? "--snapshot has its own tables; leave out --tables and --metastore"
        : listed->stripe_bytes && !listed->file ? "--stripe-size needs --listing"
                                                : NULL;
    return conflict ? FAIL(error, ORCPLAN_EINVAL, "%s", conflict) : ORCPLAN_OK;
}

static orcplan_status load_placement(plan_context *context, orcplan_error *error)
{
    const double start = clock_ms();
    placement_options *placing = &context->placing;
    listing_options *listing = &context->storages.options.listing;
    placing->mounts = context->mounts.items;
    placing->mount_count = context->mounts.count;
    if (placing->cluster.hosts || listing->file) {
        plan_config config;
        TRY(settings_resolve(&context->conf, &config, error));
        placing->block_size = config.dfs_block_size;
    }
    TRY(placement_load(&context->placement, placing, error));
    listing->placement = context->placement;
    context->placement_ms = clock_ms() - start;
    return ORCPLAN_OK;
}

static catalog **next_catalog(plan_context *context)
{
    return &context->catalogs[context->catalog_count++];
}

static orcplan_status open_snapshot(plan_context *context, orcplan_error *error)
{
    TRY(snapshot_open(&context->stored, context->snapshot_path, error));
    const snapshot_info *info = &context->stored->info;
    const placement_options *placing = &context->placing;
    if (context->storages.options.listing.file)
        return FAIL(error, ORCPLAN_EINVAL, "--snapshot and --listing both stand in for the files; give one");
    if (((placing->blocks_file || placing->cluster.hosts) &&
         (info->has_block_map || info->is_from_listing)) ||
        (placing->topology_file && info->has_topology))
        return FAIL(error, ORCPLAN_EINVAL,
                    "%s holds the placement that its scan was given; for another, scan again: orcplan scan "
                    "--previous reads no tail twice",
                    context->snapshot_path);
    TRY(settings_underlay(&context->conf, &context->stored->settings, error));
    return snapshot_catalog_open(next_catalog(context), context->stored, error);
}

/* What the operands call for. */
typedef struct {
    text_list paths;     /* those that are no names */
    text_list addresses; /* those, and the locations that are known for the names */
    bool has_unknown_name, uses_site_files, is_on_hdfs;
} sorted_operands;

static orcplan_status sort_operands(plan_context *context, const text_list *operands, sorted_operands *sorted,
                                    orcplan_error *error)
{
    sorted->paths.items = ARENA_NEW(&context->memory, const char *, operands->count);
    sorted->addresses.items = ARENA_NEW(&context->memory, const char *, operands->count);
    if (!sorted->paths.items || !sorted->addresses.items)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < operands->count; i++) {
        operand next;
        TRY(operand_read(operands->items[i], context->database, false, &context->memory, &next, error));
        const char *address = next.name.table ? NULL : next.text;
        if (address)
            sorted->paths.items[sorted->paths.count++] = address;
        else if (!ARRAY_PUSH(&context->named, operands->items[i]))
            return FAIL_NO_MEMORY(error);
        for (size_t j = 0; j < context->catalog_count && !address; j++)
            if (context->catalogs[j]->ops->address_of)
                address = context->catalogs[j]->ops->address_of(context->catalogs[j], next.name);
        if (address)
            sorted->addresses.items[sorted->addresses.count++] = address;
        sorted->has_unknown_name |= !address;
        sorted->uses_site_files |= address && location_uses_site_files(address);
        span rest = span_of(address ? address : "");
        sorted->is_on_hdfs |= span_take_nocase(&rest, "hdfs:") || span_take_nocase(&rest, "viewfs:");
    }
    if (context->lists_tables && context->ddl_paths.count)
        sorted->uses_site_files |= ddl_uses_site_files(context->catalogs[0]);
    return ORCPLAN_OK;
}

/* An export stands in for the metastore, unless that is named too. */
static bool wants_metastore(const plan_context *context, const text_list *operands,
                            const sorted_operands *sorted)
{
    if (context->metastore_uris)
        return context->named.count || context->lists_tables;
    return !context->export_path &&
           (sorted->has_unknown_name ||
            (context->lists_tables && operands->count == 0 && context->ddl_paths.count == 0));
}

/* The site files apply to every table or to none, so that all shards of a scan have the same settings. */
static orcplan_status open_live(plan_context *context, const text_list *operands, orcplan_error *error)
{
    storage_pool *storages = &context->storages;
    storages->options.settings = &context->conf;
    bool uses_site_files = false;
    if (context->export_path)
        TRY(export_catalog_open(next_catalog(context), context->export_path, storages, &uses_site_files,
                                &context->conf.warnings, error));
    sorted_operands sorted = { .uses_site_files = uses_site_files };
    TRY(sort_operands(context, operands, &sorted, error));
    const bool asks_metastore = wants_metastore(context, operands, &sorted);
    /* Whoever gives settings files for a path may mean another cluster than this machine's. */
    const bool has_own_files = context->conf.files.count || getenv("HADOOP_CONF_DIR");
    const bool looks_around = asks_metastore || (sorted.is_on_hdfs && !has_own_files);
    if ((sorted.uses_site_files || asks_metastore) && !context->skips_site_files &&
        !context->conf.has_site_files)
        TRY(site_files_add(&context->conf, looks_around, error));
    const char *uris = !asks_metastore           ? NULL
                       : context->metastore_uris ? context->metastore_uris
                                                 : endpoint_configured(&context->conf);
    context->has_metastore = uris != NULL;
    /* What the user named comes before what the site files name. */
    if (uris && context->metastore_uris)
        TRY(metastore_catalog_open(next_catalog(context), uris, storages, error));
    if (context->ddl_paths.count)
        TRY(ddl_locations_open(next_catalog(context), context->catalogs[0], storages, error));
    if (uris && !context->metastore_uris)
        TRY(metastore_catalog_open(next_catalog(context), uris, storages, error));
    /* A name without an address may be a view, of any tables. */
    if (!uris && !context->export_path && !sorted.has_unknown_name &&
        !(context->lists_tables && context->ddl_paths.count))
        TRY(pool_confine_listing(storages, sorted.addresses.items, sorted.addresses.count, error));
    return directory_catalog_open(next_catalog(context), &sorted.paths, storages, context->threads, error);
}

orcplan_status context_open(plan_context *context, const text_list *operands, orcplan_error *error)
{
    TRY(check_options(context, error));
    if (context->ddl_paths.count)
        TRY(ddl_catalog_open(next_catalog(context), &context->ddl_paths, context->variables, error));
    TRY(context->snapshot_path ? open_snapshot(context, error) : open_live(context, operands, error));
    TRY(settings_divide_queue(&context->conf, error));
    return load_placement(context, error);
}

void context_close(plan_context *context)
{
    for (size_t i = 0; i < context->tables.count; i++)
        table_free(&context->tables.items[i]->facts);
    for (size_t i = 0; i < context->catalog_count; i++)
        catalog_close(context->catalogs[i]);
    ARRAY_FREE(&context->tables);
    ARRAY_FREE(&context->mounts);
    ARRAY_FREE(&context->ddl_paths);
    ARRAY_FREE(&context->named);
    snapshot_close(context->stored);
    pool_close(&context->storages);
    placement_free(context->placement);
    settings_free(&context->conf);
    arena_free(&context->memory);
}
