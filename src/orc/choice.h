/* Which columns of a schema a tail's reader wants. A table's files mostly share theirs, so it is asked once.
 */
#pragma once

#include "base/array.h"
#include "table/tail.h"

typedef ARRAY(uint32_t) column_list;

/* A zeroed struct is ready. */
typedef struct {
    const schema *schema;
    column_list weighed, tested;
    const uint32_t *weight_index, *statistics_index; /* as in tail_facts */
} column_choice;

/* Does nothing if it is already the choice for `tree`. False when memory runs out. */
bool choose_columns(column_choice *choice, const tail_detail *detail, const schema *tree, arena *keep);
void column_choice_free(column_choice *choice);
