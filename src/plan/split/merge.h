/*
 * Finds the place of every worker's splits in one list, without a lock.
 *
 * Each worker has a consecutive share of the files, and sorts the lengths of its own splits into a run. Each
 * then merges one slice of all the runs, and no two slices write the same place. Files come in path order,
 * sorting is stable and ties go to the earlier run, so the result is Hive's order (longest first, then by
 * path, then by offset) with no path ever compared, for any number of workers.
 */
#pragma once

#include <stdint.h>

#include "base/array.h"

typedef struct {
    uint64_t rank; /* rises as length falls */
    uint32_t index;
} sort_key;

/* A zeroed struct is empty. The caller frees both lists. */
typedef struct {
    ARRAY(sort_key) keys;
    uint32_t *places; /* of each split that was added */
} split_run;

/* These two return false when memory runs out. */
static inline bool run_add(split_run *run, int64_t length)
{
    return ARRAY_PUSH(&run->keys, (sort_key){ ~(uint64_t)length, (uint32_t)run->keys.count });
}
bool run_sort(split_run *run);

/* `runs` are sorted and in file order. The places are set once each of `count` slices has been merged. */
void merge_slice(const split_run *runs, size_t count, size_t slice);
