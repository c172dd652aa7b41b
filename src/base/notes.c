#include "base/notes.h"

static void push(notes *into, const char *path, const char *code, const char *owned_message)
{
    const note added = { .code = arena_strdup(&into->memory, code),
                         .message = owned_message,
                         .path = path ? arena_strdup(&into->memory, path) : NULL };
    if (!added.code || !added.message || (path && !added.path) || !ARRAY_PUSH(&into->list, added))
        into->failed = true;
}

void notes_add(notes *into, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    push(into, NULL, code, arena_vprintf(&into->memory, format, arguments));
    va_end(arguments);
}

void notes_add_problem(notes *into, const char *path, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    push(into, path, code, arena_vprintf(&into->memory, format, arguments));
    va_end(arguments);
}

void notes_append(notes *into, const notes *from)
{
    into->failed |= from->failed;
    for (size_t i = 0; i < from->list.count; i++) {
        const note *source = &from->list.items[i];
        push(into, source->path, source->code, arena_strdup(&into->memory, source->message));
    }
}

bool notes_have(const notes *all, const char *code)
{
    for (size_t i = 0; i < all->list.count; i++)
        if (strcmp(all->list.items[i].code, code) == 0)
            return true;
    return false;
}

static int compare_problems(const void *left, const void *right)
{
    const note *a = left, *b = right;
    const int by_path = strcmp(a->path, b->path);
    return by_path ? by_path : strcmp(a->message, b->message);
}

void notes_sort_by_path(notes *all)
{
    ARRAY_SORT(&all->list, compare_problems);
}

void notes_free(notes *all)
{
    ARRAY_FREE(&all->list);
    arena_free(&all->memory);
    all->failed = false;
}
