/* What the handles do alike. */
#pragma once

#include <locale.h>

#include "api/handles.h"

static inline void leave_c_locale(const locale_t *callers)
{
    if (*callers)
        freelocale(uselocale(*callers));
}

static inline locale_t enter_c_locale(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

/* Until the block ends, this thread prints numbers and matches patterns as the command does. */
#define USE_C_LOCALE() \
    __attribute__((cleanup(leave_c_locale), unused)) locale_t callers_locale = enter_c_locale()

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
