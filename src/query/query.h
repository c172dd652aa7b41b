/* What a scan reads of its table. A zeroed query reads every column of every row. */
#pragma once

#include "base/names.h"
#include "query/definition.h"

typedef struct {
    bool picks_columns; /* false: all of them */
    name_set columns;   /* in lower case; none for count(*) */
    table_definition table;
    arena memory;
} query;

/* Adds the columns of a comma-separated list, which may be empty. */
orcplan_status query_pick_columns(query *scan, const char *list, orcplan_error *error);
void query_free(query *scan);
