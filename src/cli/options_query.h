/* Options that say what a scan reads of its table. */
#pragma once

#include "cli/options.h"
#include "query/query.h"
#include "settings/settings.h"

typedef struct {
    query query;
} query_options;

extern const option_spec query_option_specs[];

void query_options_free(query_options *options);
