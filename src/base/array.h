/* Growable typed arrays. A zeroed array is empty. The macros evaluate their array more than once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define ARRAY(type)                                                                               \
    struct {                                                                                      \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot stand in parentheses */ \
        size_t count, capacity;                                                                   \
    }

/* Makes room for `total` items. False when memory runs out, and the array is then unchanged. */
#define ARRAY_RESERVE(array, total)                                                                   \
    ((total) <= (array)->capacity ||                                                                  \
     ((array)->items = array_grow((array)->items, &(array)->capacity, total, sizeof *(array)->items), \
      (array)->items && (total) <= (array)->capacity))

/* Appends a value, which may be a compound literal. False when memory runs out. */
#define ARRAY_PUSH(array, ...)                   \
    (ARRAY_RESERVE(array, (array)->count + 1) && \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

#define ARRAY_SORT(array, compare) \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) : (void)0)

#define ARRAY_FREE(array) \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* Returns `items` and leaves `capacity` as it was if memory runs out. */
void *array_grow(void *items, size_t *capacity, size_t total, size_t item_size);
