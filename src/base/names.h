/* A set of strings, each with a dense id in order of arrival. A zeroed set is empty. */
#pragma once

#include "base/arena.h"
#include "base/array.h"
#include "base/span.h"

#define NO_NAME UINT32_MAX

typedef struct {
    ARRAY(span) by_id; /* each NUL-terminated */
    uint32_t *slots;   /* open addressing over ids */
    size_t slot_count;
    arena memory;
} name_set;

/* The name's id, adding a copy if it is new. NO_NAME when memory runs out. */
uint32_t names_add(name_set *set, span name);
/* NO_NAME if absent. */
uint32_t names_find(const name_set *set, span name);
void names_free(name_set *set);

static inline const char *names_text(const name_set *set, uint32_t id)
{
    return set->by_id.items[id].data;
}

static inline size_t names_count(const name_set *set)
{
    return set->by_id.count;
}

/* Fast and well mixed, and the same in every run. Not for secrets. */
uint64_t hash_bytes(const void *data, size_t size, uint64_t seed);
