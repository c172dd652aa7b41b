#include "base/array.h"

#include "base/util.h"

void *array_grow(void *items, size_t *capacity, size_t total, size_t item_size)
{
    const size_t doubled = MAX(2 * *capacity, 8);
    const size_t wanted = MAX(total, doubled);
    size_t bytes;
    void *grown = __builtin_mul_overflow(wanted, item_size, &bytes) ? NULL : realloc(items, bytes);
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}
