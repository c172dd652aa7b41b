#include "base/names.h"

#include "base/random.h"

uint64_t hash_bytes(const void *data, size_t size, uint64_t seed)
{
    const unsigned char *bytes = data;
    uint64_t hash = seed ^ size, word;
    for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    for (word = 0; size; size--)
        word = word << 8 | bytes[size - 1];
    return random_mix(hash ^ word);
}

static uint32_t *find_slot(const name_set *set, span name)
{
    const size_t mask = set->slot_count - 1;
    for (size_t at = hash_bytes(name.data, name.size, 0) & mask;; at = (at + 1) & mask) {
        const uint32_t id = set->slots[at];
        if (id == NO_NAME)
            return &set->slots[at];
        const span held = set->by_id.items[id];
        if (held.size == name.size && (name.size == 0 || memcmp(held.data, name.data, name.size) == 0))
            return &set->slots[at];
    }
}

static bool grow_slots(name_set *set)
{
    const size_t slot_count = set->slot_count ? 4 * set->slot_count : 64;
    uint32_t *slots = malloc(slot_count * sizeof *slots);
    if (!slots)
        return false;
    free(set->slots);
    set->slots = memset(slots, 0xFF, slot_count * sizeof *slots);
    set->slot_count = slot_count;
    for (uint32_t id = 0; id < set->by_id.count; id++)
        *find_slot(set, set->by_id.items[id]) = id;
    return true;
}

uint32_t names_add(name_set *set, span name)
{
    if (2 * set->by_id.count >= set->slot_count && !grow_slots(set))
        return NO_NAME;
    uint32_t *slot = find_slot(set, name);
    if (*slot == NO_NAME) {
        const char *copy = arena_strndup(&set->memory, name.data, name.size);
        if (copy && ARRAY_PUSH(&set->by_id, (span){ copy, name.size }))
            *slot = (uint32_t)set->by_id.count - 1;
    }
    return *slot;
}

uint32_t names_find(const name_set *set, span name)
{
    return set->slot_count ? *find_slot(set, name) : NO_NAME;
}

void names_free(name_set *set)
{
    ARRAY_FREE(&set->by_id);
    free(set->slots);
    arena_free(&set->memory);
    *set = (name_set){ 0 };
}
