/* "Did you mean ...?" */
#pragma once

#include "base/span.h"

/* Insertions, deletions, substitutions and swaps of neighbours, ignoring letter case. SIZE_MAX if either text
 * is too long to be a name. */
size_t edit_distance(span a, span b);

/* Offer it each known name; it keeps the nearest, if that could be what was meant. */
typedef struct {
    span typed;
    const char *nearest; /* NULL while none is near */
    size_t distance;
} suggestion;

void suggest(suggestion *best, const char *candidate);
