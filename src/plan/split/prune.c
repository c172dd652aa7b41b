/*
 * Hive has seven truth values for a stripe. With NOT only on single tests they come down to two bits: whether
 * a test may hold for some row, and whether it may fail for some row.
 */
#include "plan/split/prune.h"

#include "base/util.h"
#include "plan/split/bounds.h"
#include "plan/split/columns.h"

enum { ONLY_NULL = 0, MAY_HOLD = 1, MAY_FAIL = 2, MAY_DO_EITHER = MAY_HOLD | MAY_FAIL };

/* Where a constant lies among a stripe's values. */
typedef enum { BEFORE, AT_MINIMUM, INSIDE, AT_MAXIMUM, AFTER } place;

typedef struct {
    const filter_rules *rules;
    const tail_facts *tail;
    const uint32_t *tested;
    uint32_t stripe;
    stripe_bounds bounds; /* of the test at hand */
    bool throws, lacks_statistics, uses_local_time;
} stripe_tester;

static place locate(stripe_tester *tester, const sql_value *constant)
{
    const stripe_bounds *bounds = &tester->bounds;
    const int to_minimum = value_compare(constant, &bounds->minimum);
    if (to_minimum <= 0)
        return to_minimum < 0 || bounds->minimum_is_cut ? BEFORE : AT_MINIMUM;
    if (bounds->maximum.is_null) {
        tester->throws = true;
        return INSIDE;
    }
    const int to_maximum = value_compare(constant, &bounds->maximum);
    return to_maximum < 0 ? INSIDE : to_maximum > 0 || bounds->maximum_is_cut ? AFTER : AT_MAXIMUM;
}

static bool has_one_value(const stripe_bounds *bounds)
{
    return !bounds->maximum.is_null && !bounds->minimum_is_cut && !bounds->maximum_is_cut &&
           value_compare(&bounds->minimum, &bounds->maximum) == 0;
}

static unsigned test_equal(const stripe_tester *tester, place at)
{
    if (at == BEFORE || at == AFTER)
        return MAY_FAIL;
    return has_one_value(&tester->bounds) ? MAY_HOLD : MAY_DO_EITHER;
}

static unsigned test_comparison(stripe_tester *tester, const term *test)
{
    const place at = locate(tester, test->values);
    switch (term_base_comparison(test)) {
    case IS_EQUAL:
        return test_equal(tester, at);
    case IS_LESS:
        return at == AFTER ? MAY_HOLD : at <= AT_MINIMUM ? MAY_FAIL : MAY_DO_EITHER;
    case IS_LESS | IS_EQUAL:
        if (at == AT_MINIMUM && tester->rules->settles_single_values && has_one_value(&tester->bounds))
            return MAY_HOLD;
        return at >= AT_MAXIMUM ? MAY_HOLD : at == BEFORE ? MAY_FAIL : MAY_DO_EITHER;
    default:
        return test_equal(tester, at) | MAY_FAIL;
    }
}

/* The list is sorted, so only its first value that is not before the minimum matters. */
static unsigned test_list(stripe_tester *tester, const term *test)
{
    size_t low = 0;
    for (size_t high = test->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (value_compare(&test->values[middle], &tester->bounds.minimum) <
            (tester->bounds.minimum_is_cut ? 1 : 0))
            low = middle + 1;
        else
            high = middle;
    }
    const unsigned outcomes =
        low < test->count ? test_equal(tester, locate(tester, &test->values[low])) : MAY_FAIL;
    tester->throws |= test->throws_on_miss && outcomes == MAY_FAIL;
    return outcomes;
}

static unsigned test_between(stripe_tester *tester, const term *test)
{
    const place start = locate(tester, &test->values[0]);
    if (start > AT_MINIMUM)
        return start == AFTER ? MAY_FAIL : MAY_DO_EITHER;
    const place end = locate(tester, &test->values[1]);
    return end >= AT_MAXIMUM ? MAY_HOLD : end == BEFORE ? MAY_FAIL : MAY_DO_EITHER;
}

static unsigned test_bounds(stripe_tester *tester, const term *test)
{
    const stripe_bounds *bounds = &tester->bounds;
    if (bounds->kind == BOUNDS_UNKNOWN || (test->kind == TERM_IS_NULL && tester->rules->mishandles_nulls))
        return MAY_DO_EITHER;
    if (bounds->kind == BOUNDS_NOTHING)
        return MAY_FAIL;
    if (bounds->kind == BOUNDS_ONLY_NULLS) {
        tester->throws |= tester->rules->mishandles_nulls;
        return test->kind == TERM_IS_NULL ? MAY_HOLD : ONLY_NULL;
    }
    if (test->kind == TERM_IS_NULL)
        return bounds->has_null ? MAY_DO_EITHER : MAY_FAIL;
    if (test->count > 0 && class_of(test->values->type) != class_of(bounds->minimum.type))
        return MAY_DO_EITHER;
    return (test->kind == TERM_COMPARE ? test_comparison
            : test->kind == TERM_IN    ? test_list
                                       : test_between)(tester, test);
}

/* Before any negation. */
static unsigned run_test(stripe_tester *tester, const term *test)
{
    const uint32_t column = tester->tested[test->column];
    if (column == NO_COLUMN)
        return MAY_DO_EITHER;
    const column_statistics *by_stripe = tail_stripe_statistics(tester->tail, column);
    if (!by_stripe) {
        tester->lacks_statistics = true;
        return MAY_DO_EITHER;
    }
    const column_statistics *statistics = &by_stripe[tester->stripe];
    tester->uses_local_time |=
        statistics->kind == STATISTICS_TIMESTAMP && statistics->has_minimum && !statistics->is_utc;
    const schema *tree = tester->tail->schema;
    bounds_read(tester->rules, tester->tail, &tree->types[tree->columns[column]], statistics,
                &tester->bounds);
    return test_bounds(tester, test);
}

static bool leaf_may_hold(stripe_tester *tester, const term *test)
{
    unsigned outcomes = run_test(tester, test); /* which may throw, even if it is then not used */
    if (test->mistaken_for)
        outcomes = run_test(tester, test->mistaken_for);
    return outcomes & (term_runs_negated(test) ? MAY_FAIL : MAY_HOLD);
}

/* Hive runs every test, and any of them may throw, so nothing is skipped here. */
static bool may_hold(stripe_tester *tester, const term *tree)
{
    if (tree->obstacle || tree->is_dropped)
        return true;
    if (!term_is_junction(tree))
        return !term_is_leaf(tree) || leaf_may_hold(tester, tree);
    size_t holding = 0;
    for (size_t i = 0; i < tree->count; i++)
        holding += may_hold(tester, tree->operands[i]);
    return tree->kind == TERM_AND ? holding == tree->count : holding > 0;
}

bool prune_stripes(cutter *worker, input_file *source)
{
    const compiled_filter *filter = worker->rules->reading ? worker->rules->reading->filter : NULL;
    const tail_facts *tail = source->file->tail;
    pruning_tally *tally = &worker->pruning;
    source->kept = NULL;
    if (!filter || !tail)
        return true;
    tally->stripes += tail->stripe_count;
    if (source->unprunable || !tail->has_stripe_statistics ||
        (tail->writer_version == 0 && filter->rules->distrusts_first_writer)) {
        doubt_count(&worker->doubts, DOUBT_FILES_NOT_PRUNED, 1);
        return true;
    }
    const file_columns *columns = columns_in_file(worker, tail->schema);
    bool *verdicts = ARENA_NEW(&worker->scratch, bool, tail->stripe_count);
    if (!columns || !verdicts)
        return false;
    stripe_tester tester = { .rules = filter->rules,
                             .tail = tail,
                             .tested = columns->tested,
                             .lacks_statistics = !tail->stripe_statistics };
    for (; tester.stripe < tail->stripe_count; tester.stripe++) {
        verdicts[tester.stripe] =
            tester.stripe >= tail->stripes_with_statistics || may_hold(&tester, filter->pushed);
        if (!verdicts[tester.stripe]) {
            tally->stripes_pruned++;
            tally->bytes_pruned = saturating_add(tally->bytes_pruned, tail->stripes[tester.stripe].length);
        }
    }
    if (tester.throws)
        doubt_at(&worker->doubts, FAILS_STRIPE_TEST, source->file->path);
    doubt_count(&worker->doubts, DOUBT_COLUMN_NOT_MATCHED, columns->misses_tested);
    doubt_count(&worker->doubts, DOUBT_STATISTICS_MISSING, tester.lacks_statistics);
    doubt_count(&worker->doubts, DOUBT_TIME_ZONE, tester.uses_local_time);
    source->kept = verdicts;
    return true;
}
