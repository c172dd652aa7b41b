/* The planner's stages, each runnable by itself and from C++. Any failure ends the program with a message. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Every stage's input, made ahead of time. */
typedef struct workload workload;

/* A local ORC table, planned with ETL on all its columns. `blocks`, an fsck report, may be NULL. */
workload *workload_of_table(const char *location, const char *blocks, int threads, bool pread_only);
/* Seeded splits of three replicas each, for stage_group() alone. */
workload *workload_of_splits(size_t count, uint32_t hosts);
/* Prints what another grouper needs: the desired count, then a line a split of its length and replicas. */
void workload_print_splits(const workload *input, FILE *out);
/* A hash of the members of every group, in order. */
uint32_t workload_digest(const workload *input);
void workload_free(workload *input);

/* Each runs its stage once, and returns how many files or splits it handled. */
typedef struct {
    const char *name;
    size_t (*run)(workload *input);
} named_stage;

size_t stage_group(workload *input);
/* In the order of a plan, and ended by a NULL name. */
extern const named_stage stages[];

#ifdef __cplusplus
}
#endif
