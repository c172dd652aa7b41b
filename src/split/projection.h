/* Which of a file's columns a scan reads, and what they weigh. */
#pragma once

#include "split/source.h"

/* Whether the weights of single columns must be kept for this query. */
bool projection_needs_column_weights(const query *scan);
/* Fails with ORCPLAN_EINVAL if a column that the query names is neither a partition's nor in any tail read.
 */
orcplan_status projection_check_columns(const table_facts *table, const query *scan, orcplan_error *error);
/* The in-memory size of the columns read from a file that has a tail. False when memory runs out. */
bool projection_weigh(cutter *worker, const file_facts *file, int64_t *weight);
