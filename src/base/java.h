/* The corners of Java's arithmetic and ordering on which Hive's and Tez's answers depend. */
#pragma once

#include "base/span.h"

/* Casts from floating point saturate, and NaN becomes 0. A float widens to double exactly. */
int32_t java_int(double value);
int64_t java_long(double value);

/* Integers wrap. */
static inline int64_t java_add(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

static inline int64_t java_multiply(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

/* String.compareTo on UTF-8 text: by UTF-16 code unit. */
int java_string_compare(span a, span b);
/* The order of Hadoop's Path, which compares percent-encoded paths. */
int java_path_compare(const char *a, const char *b);

/* Sorts `ids`, given in order of insertion, into the order in which a default HashMap would iterate over
 * keys[id]. False when memory runs out. */
bool java_hash_map_order(uint32_t *ids, size_t count, const span *keys);

typedef struct {
    char text[32];
} java_float_text;
/* Float.toString: the fewest digits that tell the value apart. */
java_float_text java_float_string(float value);
