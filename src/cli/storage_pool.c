#include "cli/storage_pool.h"

#include "report/text.h"

static orcplan_status open_storage(storage_pool *pool, const char *origin, orcplan_error *error)
{
    pooled_storage opened = { 0 };
    if (!ARRAY_RESERVE(&pool->storages, pool->storages.count + 1))
        return FAIL_NO_MEMORY(error);
    opened.status = storage_open(&opened.storage, origin, &pool->options, error);
    if (opened.status != ORCPLAN_OK)
        opened.failure = arena_strdup(&pool->memory, error->message);
    else if (opened.storage->notice)
        text_line(stderr, "orcplan: %s", opened.storage->notice);
    pool->storages.items[pool->storages.count++] = opened;
    return opened.status == ORCPLAN_OK || opened.failure ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
}

static orcplan_status resolve(void *context, const char *text, arena *memory, storage **store,
                              const char **path, orcplan_error *error)
{
    storage_pool *pool = context;
    storage_location location;
    TRY(location_parse(text, &pool->options, memory, &location, error));
    const uint32_t id = names_add(&pool->origins, span_of(location.origin));
    if (id == NO_NAME)
        return FAIL_NO_MEMORY(error);
    if (id == pool->storages.count)
        TRY(open_storage(pool, names_text(&pool->origins, id), error));
    const pooled_storage *opened = &pool->storages.items[id];
    if (opened->status != ORCPLAN_OK)
        return FAIL(error, opened->status, "%s", opened->failure);
    *store = opened->storage;
    *path = location.path;
    return ORCPLAN_OK;
}

storage_resolver pool_resolver(storage_pool *pool)
{
    return (storage_resolver){ resolve, pool };
}

void pool_close(storage_pool *pool)
{
    for (size_t i = 0; i < pool->storages.count; i++)
        storage_close(pool->storages.items[i].storage);
    ARRAY_FREE(&pool->storages);
    names_free(&pool->origins);
    arena_free(&pool->memory);
}
