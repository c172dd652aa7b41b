#include "base/array.h"

#include "base/util.h"

void *array_grow(void *items, size_t *capacity, size_t total, size_t item_size)
{
    const size_t doubled = MAX(2 * *capacity, 8);
    const size_t wanted = MAX(total, doubled);
    void *grown = reallocarray(items, wanted, item_size);
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}
