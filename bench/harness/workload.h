#pragma once

#include "harness/harness.h"
#include "plan/plan.h"
#include "scan/scan.h"
#include "split/merge.h"

struct workload {
    const char *location;
    int threads;
    storage *storage;
    placement *placement;
    settings settings;
    plan_config config;
    query query;
    table_facts table;
    plan plan;
    span *tails;         /* by file: its last bytes, as many as decoding takes */
    split_list unsorted; /* in file order */
    grouping_config unbounded;
    tez_request grouper;
    arena memory;
};

extern orcplan_error harness_error;

/* Ends the program, with the message in `harness_error` or for lack of memory. */
void require_ok(orcplan_status status);
void require_memory(bool allocated);

/* A scan of the workload's table into `table`, which it initialises. */
scan workload_scan(workload *input, table_facts *table);
plan_request workload_request(const workload *input, const table_facts *table);
/* Lists a local table, for programs that only need its files. */
void list_table(const char *location, int threads, table_facts *table);
/* Exits with status 2 unless `text` is a whole number from 1 to `limit`. */
int64_t count_argument(const char *text, int64_t limit);
