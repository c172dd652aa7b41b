/* From listings alone: which files a scan reads, and how Hive will cut those of each directory. */
#pragma once

#include "plan/request.h"
#include "split/source.h"

typedef enum {
    CHOSEN_BY_SETTING, /* the strategy is BI or ETL outright */
    CHOSEN_BY_SIZE,    /* HYBRID: the average file is above the maximum split size */
    CHOSEN_BY_COUNT,   /* HYBRID: the running total of files is, or is not, within the threshold */
} strategy_cause;

typedef struct {
    const partition_facts *partition;
    size_t first_source, source_count;
    int64_t counted_files, bytes; /* as HYBRID counts them */
    cut_method method;
    strategy_cause cause;
    /* Hive lists directories in parallel, and whether this one comes before the running total passes the
     * threshold is a race. `method` is what name order gives. */
    bool is_contested;
} input_directory;

typedef struct {
    ARRAY(input_directory) directories;
    source_list sources; /* the files that may give splits, by directory */
    int64_t files, bytes;
    int64_t stripes;        /* STRIPES_UNKNOWN unless every ORC tail was read */
    int64_t files_left_out; /* in sub-directories that Hive does not descend */
    int32_t etl_threshold;  /* HYBRID's limit on the running total */
    size_t contested;
} plan_inputs;

/* The caller frees `inputs`, also after a failure. */
orcplan_status inputs_select(const plan_request *request, plan_inputs *inputs, orcplan_error *error);
/* Settles the race: every contested directory gets `method`. */
void inputs_settle(plan_inputs *inputs, cut_method method);
void inputs_free(plan_inputs *inputs);

/* Sets wanted[i] for each of the table's files whose tail Hive may read. Leaves the others as they are. */
orcplan_status inputs_mark_tails(const plan_request *request, bool *wanted, orcplan_error *error);
/* What the planners need from each tail for this request. */
tail_detail inputs_tail_detail(const plan_request *request);
