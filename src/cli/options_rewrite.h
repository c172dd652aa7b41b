/* --rewrite */
#pragma once

#include "plan/rewrite.h"

typedef struct {
    bool given;
    rewrite_sizes sizes;
} rewrite_option;

/* An `apply` function whose field is a rewrite_option. */
static inline orcplan_status option_rewrite(void *field, const char *value, orcplan_error *error)
{
    rewrite_option *option = field;
    option->given = true;
    return rewrite_parse(span_of(value), &option->sizes, error);
}
