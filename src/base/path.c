#include "base/path.h"

#include <limits.h>
#include <unistd.h>

char *path_join(arena *memory, const char *directory, const char *name)
{
    const size_t directory_size = strcmp(directory, "/") == 0 ? 0 : strlen(directory);
    const size_t name_size = strlen(name) + 1;
    char *path = arena_alloc(memory, directory_size + 1 + name_size);
    if (path) {
        char *slash = mempcpy(path, directory, directory_size);
        *slash = '/';
        memcpy(slash + 1, name, name_size);
    }
    return path;
}

void path_normalize(char *path)
{
    size_t size = 0;
    for (span rest = span_of(path), name; rest.size;) {
        span_cut(rest, "/", &name, &rest);
        if (span_is(name, "..")) {
            while (size && path[--size] != '/') {
            }
        } else if (name.size && !span_is(name, ".")) {
            path[size++] = '/';
            memmove(path + size, name.data, name.size);
            size += name.size;
        }
    }
    path[size ? size : 1] = '\0';
}

orcplan_status path_absolute(arena *memory, const char *path, const char **out, orcplan_error *error)
{
    char directory[PATH_MAX] = "/";
    if (path[0] != '/' && !getcwd(directory, sizeof directory))
        return fail_errno(error, errno, "the current directory");
    char *absolute = path_join(memory, directory, path);
    if (!absolute)
        return FAIL_NO_MEMORY(error);
    path_normalize(absolute);
    *out = absolute;
    return ORCPLAN_OK;
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

span path_parent(const char *path)
{
    const size_t size = (size_t)(path_name(path) - path);
    return (span){ path, size > 1 ? size - 1 : size };
}

const char *path_under(const char *path, const char *directory)
{
    const size_t size = strcmp(directory, "/") == 0 ? 0 : strlen(directory);
    if (strncmp(path, directory, size) != 0 || (path[size] && path[size] != '/'))
        return NULL;
    return path + size + (path[size] == '/');
}
