#include "base/java.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "base/util.h"

int32_t java_int(double value)
{
    return isnan(value) ? 0 : value >= 0x1p31 ? INT32_MAX : value <= -0x1p31 ? INT32_MIN : (int32_t)value;
}

int64_t java_long(double value)
{
    return isnan(value) ? 0 : value >= 0x1p63 ? INT64_MAX : value <= -0x1p63 ? INT64_MIN : (int64_t)value;
}

static uint32_t first_utf16_unit(uint32_t point)
{
    return point < 0x10000 ? point : 0xD800 + ((point - 0x10000) >> 10);
}

static uint64_t string_rank(uint32_t point)
{
    return (uint64_t)first_utf16_unit(point) << 32 | point;
}

/* java.net.URI escapes what ASCII a path may not hold, and beyond ASCII only controls and spaces. */
static bool is_escaped_in_uri(uint32_t point)
{
    if (point < 0x80)
        return !ascii_is_letter((char)point) && !ascii_is_digit((char)point) &&
               !(point && strchr("_-!.~'()*:@&=+$,;/", (int)point));
    return point <= 0xA0 || point == 0x1680 || (point >= 0x2000 && point <= 0x200A) || point == 0x2028 ||
           point == 0x2029 || point == 0x202F || point == 0x205F || point == 0x3000;
}

static uint64_t path_rank(uint32_t point)
{
    return is_escaped_in_uri(point) ? (uint64_t)'%' << 32 | point : string_rank(point);
}

static int compare_by_rank(span a, span b, uint64_t (*rank)(uint32_t))
{
    const size_t shorter = MIN(a.size, b.size);
    size_t same = 0;
    while (same + 8 <= shorter && memcmp(a.data + same, b.data + same, 8) == 0)
        same += 8;
    while (same < shorter && a.data[same] == b.data[same])
        same++;
    if (same == shorter)
        return COMPARE(a.size, b.size);
    const int by_byte = COMPARE((unsigned char)a.data[same], (unsigned char)b.data[same]);
    while (same && ((a.data[same] & 0xC0) == 0x80 || (b.data[same] & 0xC0) == 0x80))
        same--;
    a = span_skip(a, same);
    b = span_skip(b, same);
    while (a.size && b.size) {
        const uint64_t rank_a = rank(utf8_next(&a)), rank_b = rank(utf8_next(&b));
        if (rank_a != rank_b)
            return COMPARE(rank_a, rank_b);
    }
    return a.size || b.size ? COMPARE(a.size, b.size) : by_byte; /* invalid bytes all read alike */
}

int java_string_compare(span a, span b)
{
    return compare_by_rank(a, b, string_rank);
}

int java_path_compare(const char *a, const char *b)
{
    return compare_by_rank(span_of(a), span_of(b), path_rank);
}

static uint32_t spread_hash(span key)
{
    uint32_t hash = 0;
    while (key.size) {
        const uint32_t point = utf8_next(&key);
        hash = 31 * hash + first_utf16_unit(point);
        if (point >= 0x10000)
            hash = 31 * hash + 0xDC00 + (point & 0x3FF);
    }
    return hash ^ (hash >> 16);
}

typedef struct {
    uint32_t bucket, arrival, id;
} map_entry;

static int compare_entries(const void *left, const void *right)
{
    const map_entry *a = left, *b = right;
    return a->bucket != b->bucket ? COMPARE(a->bucket, b->bucket) : COMPARE(a->arrival, b->arrival);
}

/* A map doubles when it passes three quarters full. A small one also doubles when a bucket gets a ninth key.
 */
static uint32_t map_capacity(const map_entry *entries, size_t count)
{
    enum { LONGEST_CHAIN = 8, SMALL_MAP = 64 };
    uint32_t capacity = 16;
    for (size_t added = 0; added < count; added++) {
        size_t chain = 0;
        for (size_t i = 0; capacity < SMALL_MAP && i < added; i++)
            chain += ((entries[i].bucket ^ entries[added].bucket) & (capacity - 1)) == 0;
        if (chain >= LONGEST_CHAIN)
            capacity *= 2;
        if (added + 1 > capacity / 4 * 3)
            capacity *= 2;
    }
    return capacity;
}

bool java_hash_map_order(uint32_t *ids, size_t count, const span *keys)
{
    map_entry *entries = calloc(count + 1, sizeof *entries);
    if (!entries)
        return false;
    for (size_t i = 0; i < count; i++)
        entries[i] = (map_entry){ spread_hash(keys[ids[i]]), (uint32_t)i, ids[i] };
    const uint32_t capacity = map_capacity(entries, count);
    for (size_t i = 0; i < count; i++)
        entries[i].bucket &= capacity - 1;
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++)
        ids[i] = entries[i].id;
    free(entries);
    return true;
}

java_float_text java_float_string(float value)
{
    java_float_text result;
    if (!isfinite(value)) {
        snprintf(result.text, sizeof result.text, "%s",
                 isnan(value) ? "NaN"
                 : value < 0  ? "-Infinity"
                              : "Infinity");
        return result;
    }
    const bool plain = value == 0 || (fabsf(value) >= 1e-3F && fabsf(value) < 1e7F);
    for (int decimals = 1; decimals <= 12; decimals++) {
        snprintf(result.text, sizeof result.text, plain ? "%.*f" : "%.*E", decimals, (double)value);
        if (strtof(result.text, NULL) == value)
            break;
    }
    char *exponent = strchr(result.text, 'E');
    if (exponent)
        snprintf(exponent + 1, 4, "%d", (int)strtol(exponent + 1, NULL, 10) % 100);
    return result;
}
