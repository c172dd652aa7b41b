/* What the handles do alike. */
#pragma once

#include "api/handles.h"

typedef struct {
    struct {
        orcplan_note *items;
        size_t count;
    } by_kind[ORCPLAN_PROBLEMS + 1];
} exported_notes;

/* They borrow the texts. False when memory runs out. */
bool export_notes(exported_notes *out, const mapper_count *count, const notes *problems, arena *memory);
const orcplan_note *exported_note(const exported_notes *all, orcplan_note_kind kind, size_t index);
orcplan_accuracy export_accuracy(accuracy_kind accuracy);
orcplan_count export_count(const mapper_count *count);

/* Applies an option by name, with a copy of its value. `owner` is "a table" or "a query". */
orcplan_status set_option(const option_group *groups, void *state, const char *owner, const char *option,
                          const char *value, arena *memory, orcplan_error *error);
