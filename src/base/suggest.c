#include "base/suggest.h"

#include "base/util.h"

enum { LONGEST_NAME = 128 };

size_t edit_distance(span a, span b)
{
    if (a.size > LONGEST_NAME || b.size > LONGEST_NAME)
        return SIZE_MAX;
    size_t rows[3][LONGEST_NAME + 1] = { { 0 } };
    for (size_t j = 0; j <= b.size; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b.size; j++) {
            const char from = ascii_lower(a.data[i - 1]), to = ascii_lower(b.data[j - 1]);
            const size_t shifted = MIN(above[j], row[j - 1]) + 1;
            row[j] = MIN(shifted, above[j - 1] + (from != to));
            if (i > 1 && j > 1 && from == ascii_lower(b.data[j - 2]) && to == ascii_lower(a.data[i - 2]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a.size % 3][b.size];
}

void suggest(suggestion *best, const char *candidate)
{
    const size_t distance = edit_distance(best->typed, span_of(candidate));
    const size_t allowed = best->typed.size > 4 ? 2 : 1;
    if (distance <= allowed && (!best->nearest || distance < best->distance)) {
        best->nearest = candidate;
        best->distance = distance;
    }
}
