/* The part of a profile that says how a release compiles a filter and prunes by it. */
#pragma once

#include <stdbool.h>

typedef enum { LITERALS_AS_WRITTEN, LITERALS_COLUMN_TYPE, LITERALS_COMMON_TYPE } literal_rule;
typedef enum { MERGES_NOTHING, MERGES_TERMS, MERGES_RANGES } merging_rule;

typedef struct {
    literal_rule literals;
    merging_rule merging;
    bool metastore_takes_more;
} filter_rules;

extern const filter_rules filter_rules_0_13, filter_rules_2_3, filter_rules_3_1, filter_rules_4_1;
