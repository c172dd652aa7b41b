/* Which partitions a filter keeps, judged by their names alone. */
#pragma once

#include "query/evaluate.h"
#include "query/query.h"

/* Whether a directory is worth listing. `name` is a partition's, such as "dt=2024-01-31/hour=06", or its
 * first few parts. It says yes to every partition that partition_judge() keeps. Any thread may call it. */
bool query_keeps_partition(const query *scan, const hive_profile *profile, span name);

typedef struct {
    bool is_kept;
    bool has_rows;             /* false if it is kept, but Hive then finds the filter false for its values */
    bool depends_on_metastore; /* a default partition that is kept or not by how the metastore runs the filter
                                */
    const expression *unevaluated; /* the first term on its columns that orcplan could not work out */
} partition_verdict;

/* Of a whole partition's name. False when memory runs out. */
bool partition_judge(const query *scan, const hive_profile *profile, span name, arena *scratch,
                     partition_verdict *verdict);

/* Removes the first "key=value" of a name. Both come unescaped, the key in lower case; NULL if memory runs
 * out. */
void partition_next_part(span *name, arena *memory, const char **key, const char **text);
