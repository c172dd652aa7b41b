/*
 * The shapes of filter on which real Hive has been found to agree; the manual lists them in words. An
 * optimizer can do anything with any other, so its count is an estimate. A shape joins the list with a
 * conformance family that draws it, and not with one more rewrite.
 *
 * A rewrite keeps a filter's meaning, and so the partitions that it keeps, unless one of their values is
 * NULL. So terms that name only partition columns need to be on the list only then.
 */
#include "base/util.h"
#include "filter/ranges.h"

/* From 31 alternatives on, Hive has rewrites of its own for an OR. */
enum { MOST_OPERANDS = 30 };

/* A test that names a column, or an AND or OR of tests that name that one alone. */
typedef struct {
    uint32_t column;
    term *tree;
    const term *parent, *grandparent;
    size_t position;
    bool is_beside_data; /* the outermost AND's operand that holds it names a data column */
} mention;

typedef struct {
    compiled_filter *filter;
    ARRAY(mention) mentions;
} mention_list;

static void reject(compiled_filter *filter, bool is_beside_data, const expression *source)
{
    if (is_beside_data)
        filter_doubt(filter, source);
    else if (!filter->uncertain_with_nulls)
        filter->uncertain_with_nulls = source;
}

static bool knows_ranges(const compiled_filter *filter)
{
    return filter->rules->merging == MERGES_RANGES;
}

static bool is_constant(const expression *tree)
{
    return !(tree->traits & USES_COLUMN);
}

static bool is_arithmetic(const expression *tree)
{
    return expression_calls(tree, "+ - * / % negative");
}

static bool is_number(const expression *tree, double wanted)
{
    const sql_value value =
        tree->kind == EXPRESSION_CONSTANT ? value_cast(tree->constant, TYPE_DOUBLE, NULL) : SQL_NULL;
    return !value.is_null && value.real == wanted;
}

/* Columns and constants, under casts and functions whose meaning the optimizer does not know. */
static bool is_opaque(const expression *tree)
{
    if (is_constant(tree))
        return tree->kind != EXPRESSION_CONSTANT || !tree->constant.is_null;
    if (tree->kind != EXPRESSION_COLUMN && tree->kind < EXPRESSION_CAST)
        return false;
    if (expression_calls(tree,
                         "case if coalesce nvl ifnull nullif isnull isnotnull istrue isfalse positive struct "
                         "named_struct reflect java_method"))
        return false;
    for (size_t i = 0; i < tree->operand_count; i++) {
        const expression *operand = tree->operands[i];
        if (!is_opaque(operand) || (is_number(operand, 0) && is_arithmetic(tree)) ||
            (is_number(operand, 1) && expression_calls(tree, "* /")))
            return false;
    }
    return true;
}

static bool is_cast(const expression *tree)
{
    return tree->kind == EXPRESSION_CAST ||
           expression_calls(tree,
                            "boolean tinyint smallint int bigint float double decimal string date timestamp");
}

static bool matches_anything(const expression *pattern)
{
    span text = pattern->kind == EXPRESSION_CONSTANT && pattern->constant.type == TYPE_STRING
                    ? pattern->constant.text
                    : span_of("");
    const bool has_wildcard = span_starts_with(text, "%");
    while (span_take(&text, "%"))
        continue;
    return has_wildcard && text.size == 0;
}

/* Of a test that is not a bare column against constants. */
static bool is_judged_test(const expression *test)
{
    const expression *const *operands = test->operands;
    if (test->kind == EXPRESSION_CALL || test->kind == EXPRESSION_FIELD)
        return is_opaque(test) &&
               !(expression_calls(test, "like") && test->operand_count == 2 && matches_anything(operands[1]));
    for (size_t i = 0; i < test->operand_count; i++)
        if (!is_opaque(operands[i]) || (!is_constant(operands[i]) && is_cast(operands[i])) ||
            (i > 0 && test->kind != EXPRESSION_COMPARE && !is_constant(operands[i])))
            return false;
    if (test->kind == EXPRESSION_COMPARE)
        return expression_compare(operands[0], operands[1]) != 0;
    return test->kind != EXPRESSION_CAST && !(test->kind == EXPRESSION_IS_NULL && is_arithmetic(operands[0]));
}

static bool is_wrapped(const term *tree)
{
    return tree->kind == TERM_OTHER && tree->obstacle == OBSTACLE_FORM;
}

/* What a wrapped test is about: the side that is not constant, or all of a call such as LIKE. */
static const expression *subject_of(const expression *test)
{
    if (test->kind == EXPRESSION_CALL || test->operand_count == 0)
        return test;
    return test->operands[test->kind == EXPRESSION_COMPARE && is_constant(test->operands[0])];
}

static void note_columns(mention_list *state, mention model, const expression *tree)
{
    if (tree->kind == EXPRESSION_COLUMN) {
        model.column = filter_column_id(state->filter, tree->name);
        LIST_ADD(&state->filter->memory, &state->mentions, model);
    }
    for (size_t i = 0; i < tree->operands_with_columns; i++)
        note_columns(state, model, tree->operands[i]);
}

static int compare_terms(const void *a, const void *b)
{
    return term_compare(*(term *const *)a, *(term *const *)b);
}

/* Whether two alternatives are the same AND, in any order. */
static bool repeats_alternative(compiled_filter *filter, const term *tree)
{
    term_list sorted = { 0 };
    for (size_t i = 0; tree->kind == TERM_OR && i < tree->count; i++) {
        term copy = *tree->operands[i];
        if (copy.kind != TERM_AND ||
            !(copy.operands = arena_copy(&filter->memory, copy.operands, copy.count * sizeof *copy.operands)))
            continue;
        qsort(copy.operands, copy.count, sizeof *copy.operands, compare_terms);
        term_list_add(filter, &sorted, term_new(filter, copy));
    }
    ARRAY_SORT(&sorted, compare_terms);
    for (size_t i = 1; i < sorted.count; i++)
        if (term_compare(sorted.items[i - 1], sorted.items[i]) == 0)
            return true;
    return false;
}

static void collect_mentions(mention_list *state, mention at)
{
    compiled_filter *filter = state->filter;
    term *tree = at.tree;
    if (!at.parent || (at.parent->kind == TERM_AND && !at.grandparent))
        at.is_beside_data = term_names(filter, tree) & NAMES_DATA;
    at.position = state->mentions.count;
    if (tree->kind == TERM_OR && (tree->count > MOST_OPERANDS || repeats_alternative(filter, tree)))
        reject(filter, at.is_beside_data, tree->source);
    const term *subject = term_is_leaf(tree) ? tree : ranges_subject(tree);
    if (subject) {
        at.column = subject->column;
        LIST_ADD(&filter->memory, &state->mentions, at);
    } else if (tree->kind == TERM_OTHER) {
        /* Hive puts its value in place of a function that is the same for every partition kept. */
        const bool may_be_folded = at.is_beside_data && !expression_calls(tree->source, "like rlike") &&
                                   term_names(filter, tree) & NAMES_PARTITION;
        const bool is_distinction =
            knows_ranges(filter) && tree->negated && tree->source->traits & USES_NULL_SAFETY;
        if (is_wrapped(tree) && (may_be_folded || is_distinction || !is_judged_test(tree->source)))
            reject(filter, at.is_beside_data, tree->source);
        note_columns(state, at, tree->source);
    }
    for (size_t i = 0; !subject && term_is_junction(tree) && i < tree->count; i++)
        collect_mentions(state, (mention){ .tree = tree->operands[i],
                                           .parent = tree,
                                           .grandparent = at.parent,
                                           .is_beside_data = at.is_beside_data });
}

/* By column. Its wrapped tests come last, by subject, and the others as written. */
static int compare_mentions(const void *left, const void *right)
{
    const mention *a = left, *b = right;
    if (a->column != b->column)
        return COMPARE(a->column, b->column);
    if (is_wrapped(a->tree) != is_wrapped(b->tree))
        return is_wrapped(a->tree) ? 1 : -1;
    const int order = is_wrapped(a->tree) && a->tree != b->tree
                          ? expression_compare(subject_of(a->tree->source), subject_of(b->tree->source))
                          : 0;
    return order ? order : COMPARE(a->position, b->position);
}

static bool any_test(const term *tree, bool (*holds)(const term *))
{
    for (size_t i = 0; term_is_junction(tree) && i < tree->count; i++)
        if (any_test(tree->operands[i], holds))
            return true;
    return !term_is_junction(tree) && holds(tree);
}

static bool is_between(const term *test)
{
    return test->kind == TERM_BETWEEN;
}

static bool is_null_test(const term *test)
{
    return test->kind == TERM_IS_NULL;
}

static bool is_equality(const term *test)
{
    return test->kind == TERM_COMPARE && test->holds_when == IS_EQUAL;
}

static bool is_single_value(const term *test)
{
    return test->kind == TERM_BETWEEN && value_compare(&test->values[0], &test->values[1]) == 0;
}

/* The OR of which it is an alternative, or a part of one; else NULL. */
static const term *alternatives_of(const mention *one)
{
    return one->parent && one->parent->kind == TERM_OR ? one->parent : one->grandparent;
}

/* Before ranges, Hive puts a value that an AND fixes, NULL too, in place of the column in its other tests. */
static bool retests_fixed_value(const mention *all, size_t count)
{
    size_t tests = 0;
    bool has_equality = false;
    for (size_t i = 0; count > 1 && all->parent->kind == TERM_AND && i < count; i++) {
        if (is_null_test(all[i].tree) && !all[i].tree->negated)
            return true;
        has_equality |= is_equality(all[i].tree);
        tests += !is_null_test(all[i].tree);
    }
    return has_equality && tests > 1;
}

/* Bare tests of one column, in one AND or OR. */
static bool are_judged_neighbours(compiled_filter *filter, const mention *all, size_t count)
{
    if (!knows_ranges(filter))
        return !retests_fixed_value(all, count);
    term_list tests = { 0 };
    bool has_between = false;
    for (size_t i = 0; i < count; i++) {
        term *tree = all[i].tree;
        if (any_test(tree, is_single_value) && all[i].parent)
            return false;
        if (count > 1 && tree->kind == TERM_IS_NULL && tree->negated && all[i].parent->kind == TERM_AND)
            continue;
        has_between |= any_test(tree, is_between);
        term_list_add(filter, &tests, tree);
    }
    for (size_t i = 1; i < tests.count; i++)
        if (!same_subject(ranges_subject(tests.items[0]), ranges_subject(tests.items[i])))
            return false;
    /* Nor may a BETWEEN be cut down to one value. */
    if (!has_between || !tests.count || !all->parent || all->parent->kind == TERM_OR ||
        !ranges_subject(tests.items[0]))
        return true;
    return !any_test(ranges_merge(filter, TERM_AND, tests.items, tests.count, all->parent->source),
                     is_equality);
}

/* x > 5 OR (x = 5 AND y > 2), where the outer test says nothing of the inner. */
static bool are_disjoint(compiled_filter *filter, const mention *a, const mention *b)
{
    return same_subject(ranges_subject(a->tree), ranges_subject(b->tree)) &&
           ranges_merge(filter, TERM_AND, (term *[]){ a->tree, b->tree }, 2, a->tree->source)->kind ==
               TERM_FALSE;
}

/* Bare tests of one column: side by side, or spread over the alternatives of one OR. */
static bool are_judged_tests(compiled_filter *filter, const mention *all, size_t count)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && all[end].parent == all[first].parent)
            end++;
        if (!are_judged_neighbours(filter, &all[first], end - first))
            return false;
        if (end - first == count)
            return true;
        if (end - first > 1 || !alternatives_of(all) || alternatives_of(all) != alternatives_of(&all[first]))
            return false;
    }
    /* Hive takes a test that every alternative has out of the OR, and may make tuples of what is left. */
    size_t repeats = 0;
    while (repeats < count && term_compare(all[repeats].tree, all->tree) == 0)
        repeats++;
    if (filter->rules->makes_tuples && count > 1 && repeats == count && count == alternatives_of(all)->count)
        return false;
    for (size_t i = 0; i < count && count <= MOST_OPERANDS; i++)
        for (size_t j = 0; all[i].parent->kind == TERM_OR && j < count; j++)
            if (all[j].parent->kind == TERM_AND && !are_disjoint(filter, &all[i], &all[j]))
                return false;
    return true;
}

static bool is_alternative_value(const mention *one)
{
    const expression *test = one->tree->source;
    return test->kind == EXPRESSION_COMPARE && test->holds_when == IS_EQUAL && !one->tree->negated &&
           one->parent->kind == TERM_OR;
}

/* Whether the optimizer knows it to be NULL where its column is. */
static bool passes_null_on(const expression *test)
{
    const expression *subject = subject_of(test);
    return test->kind != EXPRESSION_CALL && (subject->kind != EXPRESSION_CALL || is_arithmetic(subject));
}

/* (dt = 'a' AND x > 1) OR (dt LIKE 'b%' AND y > 2), or the same with AND and OR swapped. */
static bool is_once_in_each_branch(const compiled_filter *filter, const mention *all, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const term *test = all[i].tree;
        if (all[i].grandparent != filter->root || count > MOST_OPERANDS ||
            (test->kind != TERM_COMPARE && !(is_wrapped(test) && expression_calls(test->source, "like"))))
            return false;
        for (size_t j = 0; j < i; j++)
            if (all[j].parent == all[i].parent)
                return false;
    }
    return true;
}

static bool is_other_than_comparison(const term *test)
{
    return test->source->kind != EXPRESSION_COMPARE;
}

static bool is_odd_between(const term *test)
{
    return is_single_value(test) || (is_between(test) && test->negated);
}

static bool is_bound(const term *test)
{
    return !is_equality(test);
}

/* Of bare tests of one column. Such an optimizer agrees with the others only on comparisons side by side. */
static bool suit_loose_merging(const mention *all, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const bool is_alone = count == 1 && !term_is_junction(all->tree);
        if (all[i].parent != all->parent ||
            any_test(all[i].tree, is_alone ? is_odd_between : is_other_than_comparison))
            return false;
        /* It makes NOT BETWEEN of a < 1 OR a > 9. */
        const bool has_alternative =
            all[i].tree->kind == TERM_OR || (count > 1 && all->parent->kind == TERM_OR);
        if (has_alternative && any_test(all[i].tree, is_bound))
            return false;
    }
    return true;
}

/* All the mentions of one column. */
static bool is_judged_column(compiled_filter *filter, const mention *all, size_t count)
{
    const bool is_partition = filter->columns[all->column].is_partition;
    if (is_partition && is_once_in_each_branch(filter, all, count))
        return true;
    size_t bare = 0;
    bool has_equality = false, has_null_test = false;
    for (; bare < count && !is_wrapped(all[bare].tree); bare++) {
        has_equality |= any_test(all[bare].tree, is_equality);
        has_null_test |= any_test(all[bare].tree, is_null_test);
    }
    for (const mention *wrapped = all + bare; wrapped < all + count; wrapped++) {
        const expression *test = wrapped->tree->source;
        if ((has_equality && wrapped->parent->kind == TERM_AND) || (has_null_test && passes_null_on(test)) ||
            (bare && wrapped->parent != all->parent))
            return false;
        const mention *before = wrapped > all + bare ? wrapped - 1 : NULL;
        if (before && before->tree != wrapped->tree &&
            expression_compare(subject_of(before->tree->source), subject_of(test)) == 0 &&
            !(is_alternative_value(before) && is_alternative_value(wrapped)))
            return false;
    }
    return (!filter->rules->merges_loosely || suit_loose_merging(all, bare)) &&
           are_judged_tests(filter, all, bare);
}

void filter_check_shape(compiled_filter *filter)
{
    if (filter->condition->traits & USES_RANDOM)
        filter_doubt(filter, filter->condition);
    if (!filter->rules->folds_constants)
        return; /* it has no optimizer */
    mention_list state = { .filter = filter };
    collect_mentions(&state, (mention){ .tree = filter->root });
    if (!filter_had_memory(filter))
        return;
    ARRAY_SORT(&state.mentions, compare_mentions);
    const mention *all = state.mentions.items;
    for (size_t first = 0, end = 0; first < state.mentions.count; first = end) {
        bool is_beside_data = false;
        for (; end < state.mentions.count && all[end].column == all[first].column; end++)
            is_beside_data |= all[end].is_beside_data;
        if (!is_judged_column(filter, &all[first], end - first))
            reject(filter, is_beside_data, filter->condition);
    }
}
