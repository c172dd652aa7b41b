#include "settings/filter_rules.h"

const filter_rules filter_rules_0_13 = {
    .narrowing = NARROWS_NUMBERS,
    .merging = MERGES_NOTHING,
    .lookup = FINDS_BY_POSITION,
};

const filter_rules filter_rules_2_3 = {
    .narrowing = NARROWS_AND_CASTS,
    .merging = MERGES_EQUALITIES,
    .drops_null_safety = true,
    .cuts_timestamps = true,
    .lookup = FINDS_THROUGH_TABLE,
    .limits_combinations = true,
    .knows_nulls = true,
};

const filter_rules filter_rules_3_1 = {
    .narrowing = NARROWS_AND_CASTS,
    .merging = MERGES_BOUNDS,
    .narrows_to_decimal = true,
    .casts_lists = true,
    .drops_null_safety = true,
    .lookup = FINDS_BY_FILE_NAME,
    .limits_combinations = true,
    .knows_nulls = true,
    .doubts_empty_statistics = true,
};

const filter_rules filter_rules_4_1 = {
    .narrowing = NARROWS_EXACTLY,
    .merging = MERGES_RANGES,
    .narrows_to_decimal = true,
    .casts_lists = true,
    .checks_types = true,
    .metastore_takes_like = true,
    .lookup = FINDS_THROUGH_TABLE,
    .limits_combinations = true,
    .knows_nulls = true,
    .doubts_empty_statistics = true,
    .reads_ranges = true,
};
