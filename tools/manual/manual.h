#pragma once

#include "base/span.h"
#include "cli/options.h"

void man_overview(FILE *out);
void man_command(FILE *out, const command *self);
/* From the generator's --help. */
void man_generator(FILE *out, span help);

void completion_for_orcplan(FILE *out);
void completion_for_generator(FILE *out);

/* Each of a command's options, --format first. */
void each_option(FILE *out, const command *self, void (*on_group)(FILE *, const char *title),
                 void (*on_option)(FILE *, const option_spec *));
