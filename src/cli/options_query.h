/* Options that say what a scan reads of its table. */
#pragma once

#include "cli/options.h"
#include "query/query.h"
#include "settings/settings.h"

typedef struct {
    query query;
} query_options;

extern const option_spec query_option_specs[];

/* An `apply` function for a file_format. */
orcplan_status option_file_format(void *field, const char *value, orcplan_error *error);

void query_options_free(query_options *options);
