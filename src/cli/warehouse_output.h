/* The options and last steps that `scan`, `merge` and `report` share. */
#pragma once

#include "cli/options.h"
#include "report/warehouse.h"

typedef struct {
    gate_options gates;
    optional_count top;
} warehouse_output_options;

extern const option_spec warehouse_output_option_specs[];

/* Checks the gates, sets the call's problems and gate, and fills `view`, which borrows `breaches`. `before`
 * may be NULL. */
orcplan_status warehouse_judge(const warehouse_output_options *options, const snapshot *now,
                               const snapshot *before, invocation *call, gate_breaches *breaches,
                               warehouse_view *view, orcplan_error *error);
/* Says on stderr what a format that is meant for programs would keep from people. */
orcplan_status warehouse_diagnose(const warehouse_view *view, output_format format, orcplan_error *error);
/* Judges, prints text, JSON or CSV, and diagnoses. `requests` may be NULL. */
orcplan_status warehouse_output(const warehouse_output_options *options, const snapshot *now,
                                const snapshot *before, const request_counts *requests, invocation *call,
                                orcplan_error *error);
/* For --previous. `*out` stays NULL, with a word on stderr, if the file is missing or damaged. */
orcplan_status open_previous(snapshot **out, const char *path, orcplan_error *error);
/* Fails on --max-growth without a `previous`, and without an `output`. */
orcplan_status check_snapshot_options(const warehouse_output_options *options, const char *output,
                                      const char *previous, orcplan_error *error);
