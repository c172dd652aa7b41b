/* The lock-free merge of the workers' splits, against a plain stable sort. */
#include "base/parallel.h"
#include "base/random.h"
#include "base/util.h"
#include "plan/split/merge.h"
#include "plan/split/split.h"
#include "unit.h"

/* A split's offset is its place in the input, and so tells whether ties kept their order. */
static int compare_as_hive(const void *left, const void *right)
{
    const split *a = left, *b = right;
    return a->length != b->length ? COMPARE(b->length, a->length) : COMPARE(a->offset, b->offset);
}

/* Where a run starts. They are uneven, some are empty, and the longest is in the middle. */
static size_t run_start(size_t count, size_t run, size_t runs)
{
    return count * run * run * (3 * runs - 2 * run) / runs / runs / runs;
}

/* Merges the slices from several threads, and in a scrambled order. */
static void merge(const split *input, size_t count, size_t run_count, split *merged)
{
    split_run runs[MAX_THREADS] = { 0 };
    for (size_t run = 0; run < run_count; run++) {
        for (size_t i = run_start(count, run, run_count); i < run_start(count, run + 1, run_count); i++)
            assert_true(run_add(&runs[run], input[i].length));
        assert_true(run_sort(&runs[run]));
    }
#pragma omp parallel for num_threads(4) schedule(dynamic)
    for (size_t turn = 0; turn < run_count; turn++)
        merge_slice(runs, run_count, (turn * 257 + 5) % run_count);
    for (size_t run = 0; run < run_count; run++) {
        for (size_t i = 0; i < runs[run].keys.count; i++)
            merged[runs[run].places[i]] = *input++;
        ARRAY_FREE(&runs[run].keys);
        free(runs[run].places);
    }
}

static const struct merge_case {
    const char *name;
    size_t splits, runs;
    uint64_t length_mask;
} cases[] = {
    { "no splits", 0, 3, 0 },
    { "one run", 1000, 1, UINT32_MAX },
    { "equal lengths", 1000, 7, 0 },
    { "many ties", 5000, 16, 7 },
    { "only high digits differ", 5000, 5, (uint64_t)0x7F << 56 },
    { "every digit differs", 5000, 2, INT64_MAX },
    { "more runs than splits", 20, MAX_THREADS, 0xFFF },
};

static void gives_hives_order(void **state)
{
    const struct merge_case *row = *state;
    split *input = calloc(2 * row->splits + 1, sizeof *input);
    assert_non_null(input);
    split *merged = input + row->splits;
    uint64_t seed = row->splits;
    for (size_t i = 0; i < row->splits; i++)
        input[i] =
            (split){ .offset = (int64_t)i, .length = (int64_t)(random_next(&seed) & row->length_mask) };
    merge(input, row->splits, row->runs, merged);

    qsort(input, row->splits, sizeof *input, compare_as_hive);
    for (size_t i = 0; i < row->splits; i++)
        assert_int_equal(merged[i].offset, input[i].offset);
    free(input);
}

int main(void)
{
    return RUN_ROWS(cases, gives_hives_order);
}
