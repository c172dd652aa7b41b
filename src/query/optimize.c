/*
 * The optimizer's rewrites keep a filter's meaning, but they change what minimums and maximums can prove, and
 * which columns are read. Only those that do so are made here.
 */
#include "base/util.h"
#include "query/ranges.h"

enum { MOST_COMBINATIONS = 256 };

typedef struct {
    uint32_t column;
    size_t position;
    term *tree;
} keyed_term;

static term *simplify(compiled_filter *filter, term *tree, bool is_root);

static int compare_keys(const void *left, const void *right)
{
    const keyed_term *a = left, *b = right;
    return a->column != b->column ? COMPARE(a->column, b->column) : COMPARE(a->position, b->position);
}

static int compare_terms(const void *a, const void *b)
{
    return term_compare(*(term *const *)a, *(term *const *)b);
}

static bool is_equality(const term *tree)
{
    return tree->kind == TERM_COMPARE && tree->holds_when == IS_EQUAL;
}

static bool is_plain_bound(const term *tree)
{
    return tree->kind == TERM_COMPARE && tree->holds_when != (IS_LESS | IS_GREATER);
}

/* Whether no value passes all of those terms that `takes` accepts. */
static bool conflict_among(compiled_filter *filter, const term_list *terms, bool (*takes)(const term *))
{
    term_list taken = { 0 };
    for (size_t i = 0; i < terms->count; i++)
        if (takes(terms->items[i]))
            term_list_add(filter, &taken, terms->items[i]);
    range_set set = ranges_of_terms(filter, TERM_AND, taken.items, taken.count);
    const bool conflicts = ranges_are_empty(&set);
    ARRAY_FREE(&set.ranges);
    ARRAY_FREE(&taken);
    return conflicts;
}

static bool is_equality_or_opposite(const term *tree)
{
    return tree->kind == TERM_COMPARE && !(is_plain_bound(tree) && !is_equality(tree));
}

static bool is_list(const term *tree)
{
    return tree->kind == TERM_IN && !tree->negated;
}

/* The older optimizers, on the terms of one column in the outermost AND. */
static void merge_conjuncts(compiled_filter *filter, const term_list *terms, term_list *out)
{
    bool wants_null = false, wants_value = false;
    term_list lists = { 0 };
    for (size_t i = 0; i < terms->count; i++) {
        term *tree = terms->items[i];
        wants_null |= tree->kind == TERM_IS_NULL && !tree->negated;
        wants_value |= term_is_leaf(tree) && tree->kind != TERM_IS_NULL && !tree->negated;
    }
    if ((wants_null && wants_value) || conflict_among(filter, terms, is_equality_or_opposite) ||
        (filter->rules->merging >= MERGES_BOUNDS && conflict_among(filter, terms, is_plain_bound)))
        term_list_add(filter, out, term_constant(filter, false));
    for (size_t i = 0; i < terms->count; i++) {
        term *tree = terms->items[i];
        if (!(wants_value && tree->kind == TERM_IS_NULL))
            term_list_add(filter, is_list(tree) ? &lists : out, tree);
    }
    if (lists.count > 1) {
        range_set set = ranges_of_terms(filter, TERM_AND, lists.items, lists.count);
        /* Lists with nothing in common leave a false filter, but the table is still read. */
        if (ranges_are_empty(&set))
            filter_doubt(filter, lists.items[0]->source);
        else
            term_list_add(filter, out, ranges_to_term(filter, &set, (term){ .column = lists.items[0]->column, .source = lists.items[0]->source }));
        ARRAY_FREE(&set.ranges);
    } else if (lists.count == 1) {
        term_list_add(filter, out, lists.items[0]);
    }
    ARRAY_FREE(&lists);
}

static term *merge_ranges(compiled_filter *filter, term_kind junction, const term_list *terms, term model)
{
    range_set set = ranges_of_terms(filter, junction, terms->items, terms->count);
    term *merged = ranges_to_term(filter, &set, model);
    ARRAY_FREE(&set.ranges);
    return merged;
}

/* Whether a test on `column`, somewhere inside `tree`, can never hold or never matter beside `outer`. */
static void doubt_if_shadowed(compiled_filter *filter, term_kind junction, term *outer, uint32_t column, term *tree)
{
    if (ranges_column(filter, tree) != column) {
        for (size_t i = 0; term_is_junction(tree) && i < tree->count; i++)
            doubt_if_shadowed(filter, junction, outer, column, tree->operands[i]);
        return;
    }
    range_set joined = ranges_of_terms(filter, junction, (term *[]){ outer, tree }, 2);
    const term *merged = ranges_to_term(filter, &joined, (term){ .column = column, .source = outer->source });
    if (junction == TERM_AND ? ranges_are_empty(&joined) : term_compare(merged, outer) == 0)
        filter_doubt(filter, tree->source);
    ARRAY_FREE(&joined.ranges);
}

/* Operands that test one column alone are merged with the others on that column. */
static term *merge_by_column(compiled_filter *filter, const term *tree)
{
    enum { MOST_CHECKED = 2000 };
    keyed_term *keyed = filter_alloc(filter, tree->count, sizeof *keyed);
    if (!keyed)
        return &filter->placeholder;
    size_t mixed = tree->count;
    for (size_t i = 0; i < tree->count; i++) {
        keyed[i] = (keyed_term){ ranges_column(filter, tree->operands[i]), i, tree->operands[i] };
        mixed -= keyed[i].column == NO_NAME;
    }
    qsort(keyed, tree->count, sizeof *keyed, compare_keys);
    term_list out = { 0 }, run = { 0 };
    for (size_t i = 0; i < mixed; i++) {
        const uint32_t column = keyed[i].column;
        term_list_add(filter, &run, keyed[i].tree);
        if (i + 1 < mixed && keyed[i + 1].column == column)
            continue;
        if (filter->rules->merging < MERGES_RANGES) {
            merge_conjuncts(filter, &run, &out);
        } else {
            const expression *source = run.count == 1 ? keyed[i].tree->source : tree->source;
            term *merged = merge_ranges(filter, tree->kind, &run, (term){ .column = column, .source = source });
            term_list_add(filter, &out, merged);
            for (size_t j = mixed; j < tree->count && merged->kind > TERM_FALSE && !filter->columns[column].is_partition && tree->count < MOST_CHECKED; j++)
                doubt_if_shadowed(filter, tree->kind, merged, column, keyed[j].tree);
        }
        run.count = 0;
    }
    for (size_t i = mixed; i < tree->count; i++)
        term_list_add(filter, &out, keyed[i].tree);
    ARRAY_FREE(&run);
    return term_join(filter, tree->kind, &out, tree->source);
}

/* The operands of an AND, or the term itself, sorted for searching. */
static term_list conjuncts_of(compiled_filter *filter, term *tree)
{
    term_list list = { 0 };
    for (size_t i = 0; i < (tree->kind == TERM_AND ? tree->count : 1); i++)
        term_list_add(filter, &list, tree->kind == TERM_AND ? tree->operands[i] : tree);
    ARRAY_SORT(&list, compare_terms);
    return list;
}

/* Keeps those terms of `list` that are in `sorted`, or those that are not. */
static void sift(term_list *list, const term_list *sorted, bool keeps_found)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const bool found = sorted->count && bsearch(&list->items[i], sorted->items, sorted->count, sizeof *sorted->items, compare_terms);
        if (found == keeps_found)
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

/* (a AND b) OR (a AND c) becomes a AND (b OR c). */
static term *pull_factors(compiled_filter *filter, term *tree)
{
    term_list common = conjuncts_of(filter, tree->operands[0]), rests = { 0 };
    for (size_t i = 1; i < tree->count && common.count > 0; i++) {
        term_list next = conjuncts_of(filter, tree->operands[i]);
        sift(&common, &next, true);
        ARRAY_FREE(&next);
    }
    if (common.count == 0) {
        ARRAY_FREE(&common);
        return tree;
    }
    for (size_t i = 0; i < tree->count; i++) {
        term_list rest = conjuncts_of(filter, tree->operands[i]);
        sift(&rest, &common, false);
        term_list_add(filter, &rests, term_join(filter, TERM_AND, &rest, tree->operands[i]->source));
    }
    term_list_add(filter, &common, simplify(filter, term_join(filter, TERM_OR, &rests, tree->source), false));
    return term_join(filter, TERM_AND, &common, tree->source);
}

/* A boolean column beside its own negation. */
static bool has_opposites(compiled_filter *filter, const term *tree)
{
    uint8_t *seen = filter_alloc(filter, names_count(&filter->names), 1);
    for (size_t i = 0; seen && i < tree->count; i++) {
        const term *test = tree->operands[i];
        const bool is_flag = test->kind == TERM_COMPARE && filter->columns[test->column].type.kind == TYPE_BOOLEAN;
        if (is_flag && is_equality_or_opposite(test) && !test->stays_apart && (seen[test->column] |= is_equality(test) == test->values->integer ? 1 : 2) == 3)
            return true;
    }
    return false;
}

static term *simplify(compiled_filter *filter, term *tree, bool is_root)
{
    const bool merges_ranges = filter->rules->merging == MERGES_RANGES;
    if (term_is_leaf(tree) && merges_ranges && ranges_column(filter, tree) != NO_NAME)
        return merge_ranges(filter, TERM_OR, &(term_list){ &tree, 1, 1 }, (term){ .column = tree->column, .source = tree->source });
    if (!term_is_junction(tree) || tree->obstacle)
        return tree;
    term_list operands = { 0 };
    for (size_t i = 0; i < tree->count; i++)
        term_list_add(filter, &operands, simplify(filter, tree->operands[i], false));
    tree = term_join(filter, tree->kind, &operands, tree->source);
    if (tree->kind == TERM_OR && !tree->obstacle)
        tree = pull_factors(filter, tree);
    if (!term_is_junction(tree) || tree->obstacle || !(merges_ranges || (is_root && tree->kind == TERM_AND)))
        return tree;
    return tree->kind == TERM_AND && has_opposites(filter, tree) ? term_constant(filter, false) : merge_by_column(filter, tree);
}

/* Stands for the set of columns of an AND of equalities; 0 for any other term. */
static uint64_t tuple_key(const term *tree)
{
    uint64_t key = 0;
    for (size_t i = 0; tree->kind == TERM_AND && i < tree->count; i++) {
        const term *test = tree->operands[i];
        if (!is_equality(test) || test->is_bare)
            return 0;
        key += hash_bytes(&test->column, sizeof test->column, 0);
    }
    return key;
}

static bool becomes_tuples(compiled_filter *filter, const term *tree)
{
    name_set keys = { 0 };
    bool repeats = false;
    for (size_t i = 0; i < tree->count && !repeats; i++) {
        const uint64_t key = tuple_key(tree->operands[i]);
        const span bytes = { (const char *)&key, sizeof key };
        repeats = key && names_find(&keys, bytes) != NO_NAME;
        filter->out_of_memory |= names_add(&keys, bytes) == NO_NAME;
    }
    names_free(&keys);
    return repeats;
}

/* Marks the ORs that Hive gives up on. Returns how many terms it sees in `tree` as the operands of an AND: 0
 * if it can test none. */
static size_t mark_obstacles(compiled_filter *filter, term *tree)
{
    if (tree->kind == TERM_OR && !tree->obstacle && filter->rules->merging == MERGES_RANGES && becomes_tuples(filter, tree))
        tree->obstacle = OBSTACLE_TUPLES;
    if (tree->obstacle || !term_is_junction(tree))
        return !tree->obstacle;
    size_t sum = 0, product = 1;
    for (size_t i = 0; i < tree->count; i++) {
        const size_t parts = mark_obstacles(filter, tree->operands[i]);
        sum += parts > 0;
        product = MIN(product * parts, MOST_COMBINATIONS + 1);
    }
    if (tree->kind == TERM_AND)
        return sum;
    if (product > MOST_COMBINATIONS && filter->rules->limits_combinations)
        tree->obstacle = OBSTACLE_COMBINATIONS;
    return product > 0;
}

bool filter_optimize(compiled_filter *filter)
{
    if (!filter->root)
        return true;
    if (filter->rules->merging != MERGES_NOTHING)
        filter->root = simplify(filter, filter->root, true);
    mark_obstacles(filter, filter->root);
    if (filter->is_random || filter->root->is_bare)
        filter->root->obstacle = filter->is_random ? OBSTACLE_RANDOM : OBSTACLE_ALONE;
    return !filter->out_of_memory;
}
