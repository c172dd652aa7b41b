/* The options and last steps that `plan` and `group` share. */
#pragma once

#include "cli/options.h"
#include "report/plan.h"

typedef struct {
    bool detail, show_settings, timings;
    optional_count max_mappers;
} plan_output_options;

extern const option_spec plan_output_option_specs[];

/* Prints the plan, and sets the call's problems and gate. `view` needs only what the options do not give. */
orcplan_status plan_output(const plan_output_options *options, plan_view view, invocation *call,
                           orcplan_error *error);
/* Its last step: the notes on stderr, the problems, and the gate on `most` mappers. */
void plan_conclude(const plan_output_options *options, const plan *built, int64_t most, invocation *call);
