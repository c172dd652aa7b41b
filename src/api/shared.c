#include "api/shared.h"

#include "base/util.h"

bool export_notes(exported_notes *out, const mapper_count *count, const notes *problems, arena *memory)
{
    const notes *const lists[] = { [ORCPLAN_REASONS] = &count->reasons,
                                   [ORCPLAN_ASSUMPTIONS] = &count->assumptions,
                                   [ORCPLAN_WARNINGS] = &count->warnings,
                                   [ORCPLAN_PROBLEMS] = problems };
    for (size_t kind = 0; kind < COUNT_OF(lists); kind++) {
        const note *from = lists[kind]->list.items;
        orcplan_note *items = ARENA_NEW(memory, orcplan_note, lists[kind]->list.count);
        if (!items)
            return false;
        for (size_t i = 0; i < lists[kind]->list.count; i++)
            items[i] = (orcplan_note){ from[i].code, from[i].message, from[i].path };
        out->by_kind[kind].items = items;
        out->by_kind[kind].count = lists[kind]->list.count;
    }
    return true;
}

const orcplan_note *exported_note(const exported_notes *all, orcplan_note_kind kind, size_t index)
{
    return (unsigned)kind < COUNT_OF(all->by_kind) && index < all->by_kind[kind].count
               ? &all->by_kind[kind].items[index]
               : NULL;
}

orcplan_accuracy export_accuracy(accuracy_kind accuracy)
{
    static const orcplan_accuracy accuracies[] = { [ACCURACY_EXACT] = ORCPLAN_EXACT,
                                                   [ACCURACY_RANGE] = ORCPLAN_RANGE,
                                                   [ACCURACY_ESTIMATE] = ORCPLAN_ESTIMATE,
                                                   [ACCURACY_HIVE_FAILS] = ORCPLAN_HIVE_FAILS };
    return accuracies[accuracy];
}

orcplan_count export_count(const mapper_count *count)
{
    const bool is_range = count->accuracy == ACCURACY_RANGE;
    return (orcplan_count){ .mappers = count->mappers,
                            .accuracy = export_accuracy(count->accuracy),
                            .mappers_min = is_range ? count->mappers_min : count->mappers,
                            .mappers_max = is_range ? count->mappers_max : count->mappers,
                            .files = count->files,
                            .bytes = count->bytes,
                            .stripes = count->stripes,
                            .physical_splits = count->physical_splits };
}

orcplan_status set_option(const option_group *groups, void *state, const char *owner, const char *option,
                          const char *value, arena *memory, orcplan_error *error)
{
    if (value && !(value = arena_strdup(memory, value)))
        return FAIL_NO_MEMORY(error);
    suggestion best = { .typed = span_of(option) };
    void *field;
    const option_spec *found = option_find(groups, state, &best, &field);
    if (found)
        return option_apply(found, field, value, ERROR_OR_SPARE(error));
    if (best.nearest)
        return FAIL(error, ORCPLAN_EINVAL, "%s has no option --%s; did you mean --%s?", owner, option,
                    best.nearest);
    return FAIL(error, ORCPLAN_EINVAL, "%s has no option --%s", owner, option);
}
