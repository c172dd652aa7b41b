/* What accompanies a result: reasons, assumptions and warnings, and the problems of single files. */
#pragma once

#include "base/arena.h"
#include "base/array.h"

typedef struct {
    const char *code; /* stable, for scripts */
    const char *message;
    const char *path; /* problems only */
} note;

/* A zeroed list is empty, and owns copies of its texts. If memory runs out, `failed` is set and stays set, so
 * a run of additions needs one notes_status() at its end. */
typedef struct {
    ARRAY(note) list;
    arena memory;
    bool failed;
} notes;

PRINTF_LIKE(3) void notes_add(notes *into, const char *code, const char *format, ...);
PRINTF_LIKE(4)
void notes_add_problem(notes *into, const char *path, const char *code, const char *format, ...);
void notes_append(notes *into, const notes *from);
bool notes_have(const notes *all, const char *code);
/* Orders problems that workers found, so that output does not depend on who found which. */
void notes_sort_by_path(notes *all);
void notes_free(notes *all);

static inline orcplan_status notes_status(const notes *all, orcplan_error *error)
{
    return all->failed ? FAIL_NO_MEMORY(error) : ORCPLAN_OK;
}
