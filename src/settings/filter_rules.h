/* The part of a profile that says how a release compiles a filter and prunes by it. */
#pragma once

#include <stdbool.h>

/* How a constant gets the type of the column that it is compared with. */
typedef enum {
    NARROWS_NUMBERS,  /* by parsing its text; nothing else is ever converted or worked out */
    NARROWS_LITERALS, /* and a string to a char; constants are worked out */
    NARROWS_EXACTLY,  /* also 5.0 to an integer, in IN lists too, and a string to a varchar */
} narrowing_rule;

/* What the optimizer makes of several terms on one column. */
typedef enum {
    MERGES_NOTHING,
    MERGES_EQUALITIES, /* sees that x = 1 AND x = 2 is false */
    MERGES_BOUNDS,     /* and x > 2 AND x < 1 */
    MERGES_RANGES,     /* reduces them all to one set of ranges, at any depth */
} merging_rule;

/* Which comparisons the strict checks refuse, as they may lose precision. */
typedef enum {
    CHECKS_NOTHING,
    CHECKS_BIGINT_STRING, /* unless the constant narrows */
    CHECKS_BIGINT_DOUBLE, /* too */
    CHECKS_AS_WRITTEN,    /* and a decimal against a string, whether or not the constant narrows */
} type_check_rule;

/* How a filter's column is found in a file. */
typedef enum { FINDS_BY_POSITION, FINDS_THROUGH_TABLE, FINDS_BY_FILE_NAME } lookup_rule;

/* Where the stripe test overlooks the NOT of NOT BETWEEN, and so prunes the very stripes that match. */
typedef enum {
    OVERLOOKS_NO_NOT,
    OVERLOOKS_INFIX_NOT,
    OVERLOOKS_VECTORIZED_NOT, /* the vectorizer moves any NOT into the BETWEEN, in the scan's filter too */
} between_rule;

typedef struct filter_rules {
    /* The compiler */
    narrowing_rule narrowing;
    merging_rule merging;
    bool narrows_to_decimal;
    bool casts_comparisons, casts_lists; /* the lesser type is cast to the greater, be it the column's */
    bool cuts_timestamps; /* a TIMESTAMP literal keeps only milliseconds, or in a required equality seconds */
    type_check_rule type_checks;
    bool metastore_takes_like;
    bool prunes_untyped; /* partition values are strings to the pruner, and data terms under a NOT are NULL */
    bool vectorizes;     /* by default */
    /* Those that apply instead with hive.cbo.enable off, or if there is a <=>. NULL if not modelled. */
    const struct filter_rules *unoptimized;

    /* Stripes */
    lookup_rule lookup;
    between_rule between;
    bool compares_milliseconds;    /* with a single timestamp, however it was written */
    bool rounds_decimals_to_float; /* an uncast one, against a double */
    bool limits_combinations;      /* gives up on an OR of ANDs that multiplies out past 256 */
    bool renumbers_tests;          /* and mixes them up in an OR of ANDs */
    bool joins_in_pairs;           /* a AND b AND c is (a AND b) AND c */
    bool knows_nulls;              /* reads hasNull, booleans, timestamps and the writer's version */
    bool doubts_empty_statistics;  /* no values and no nulls means that none were kept */
    bool reads_ranges;             /* counts values first; reads cut bounds, nanoseconds and the calendar */
} filter_rules;

extern const filter_rules filter_rules_0_13, filter_rules_2_3, filter_rules_3_1, filter_rules_4_1;
