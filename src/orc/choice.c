#include "orc/choice.h"

static bool index_columns(const column_list *kept, uint32_t columns, arena *keep, const uint32_t **out)
{
    *out = NULL;
    if (kept->count == columns)
        return true;
    uint32_t *index = arena_alloc(keep, columns * sizeof *index);
    if (!index)
        return false;
    for (uint32_t column = 0; column < columns; column++)
        index[column] = NOT_KEPT;
    for (uint32_t i = 0; i < kept->count; i++)
        index[kept->items[i]] = i;
    *out = index;
    return true;
}

bool choose_columns(column_choice *choice, const tail_detail *detail, const schema *tree, arena *keep)
{
    if (choice->schema == tree)
        return true;
    choice->schema = NULL;
    choice->weighed.count = choice->tested.count = 0;
    for (uint32_t column = 0; column < tree->column_count; column++) {
        const bool is_weighed = !detail->wants_weight || detail->wants_weight(detail->context, tree, column);
        const bool is_tested =
            detail->wants_statistics && detail->wants_statistics(detail->context, tree, column);
        if ((is_weighed && !ARRAY_PUSH(&choice->weighed, column)) ||
            (is_tested && !ARRAY_PUSH(&choice->tested, column)))
            return false;
    }
    if (!index_columns(&choice->weighed, tree->column_count, keep, &choice->weight_index) ||
        (detail->wants_statistics &&
         !index_columns(&choice->tested, tree->column_count, keep, &choice->statistics_index)))
        return false;
    choice->schema = tree;
    return true;
}

void column_choice_free(column_choice *choice)
{
    ARRAY_FREE(&choice->weighed);
    ARRAY_FREE(&choice->tested);
}
