#include "settings/filter_rules.h"

const filter_rules filter_rules_0_13 = { .literals = LITERALS_AS_WRITTEN, .merging = MERGES_NOTHING };
const filter_rules filter_rules_2_3 = { .literals = LITERALS_COLUMN_TYPE, .merging = MERGES_TERMS };
const filter_rules filter_rules_3_1 = { .literals = LITERALS_COLUMN_TYPE, .merging = MERGES_TERMS };
const filter_rules filter_rules_4_1 = { .literals = LITERALS_COMMON_TYPE,
                                        .merging = MERGES_RANGES,
                                        .metastore_takes_more = true };
