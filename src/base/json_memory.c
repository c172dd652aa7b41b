#include "base/json_memory.h"

#include "base/util.h"

/* Each block has its size before it. */
static void *reallocate(void *context, void *old, size_t size)
{
    json_memory *self = context;
    size_t *block = arena_alloc(self->memory, sizeof *block + size);
    if (!block)
        longjmp(self->out_of_memory, 1);
    *block++ = size;
    return old ? memcpy(block, old, MIN(size, ((const size_t *)old)[-1])) : block;
}

static void *allocate(void *context, size_t size)
{
    return reallocate(context, NULL, size);
}

static void release(void *context, void *block)
{
    (void)context;
    (void)block;
}

yajl_alloc_funcs json_allocator(json_memory *self)
{
    return (yajl_alloc_funcs){ allocate, reallocate, release, self };
}
