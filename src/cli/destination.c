#include "cli/destination.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_database(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic] = "";
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    const bool matches = fread(start, sizeof start, 1, file) == 1 && memcmp(start, magic, sizeof magic) == 0;
    fclose(file);
    return matches;
}

static mode_t mode_for(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return status.st_mode & 0777;
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static orcplan_status check_target(const char *path, orcplan_error *error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return ORCPLAN_OK;
    if (!S_ISREG(status.st_mode))
        return FAIL(error, ORCPLAN_EINVAL, "--output: %s is not a regular file; redirect stdout instead",
                    path);
    if (is_database(path))
        return FAIL(error, ORCPLAN_EINVAL,
                    "--output: %s is a snapshot or another database, and is left alone", path);
    return ORCPLAN_OK;
}

orcplan_status destination_open(destination *to, const char *path, orcplan_error *error)
{
    *to = (destination){ .out = path ? NULL : stdout, .path = path };
    if (!path)
        return ORCPLAN_OK;
    TRY(check_target(path, error));
    return destination_replace(to, path, error);
}

orcplan_status destination_replace(destination *to, const char *path, orcplan_error *error)
{
    *to = (destination){ .path = path };
    char *name;
    if (asprintf(&name, "%s.XXXXXX", path) < 0)
        return FAIL_NO_MEMORY(error);
    const int descriptor = mkstemp(name);
    if (descriptor < 0) {
        const int code = errno;
        free(name);
        return fail_errno(error, code, path);
    }
    to->temporary = name;
    if (fchmod(descriptor, mode_for(path)) == 0 && (to->out = fdopen(descriptor, "w")))
        return ORCPLAN_OK;
    const int code = errno;
    close(descriptor);
    return fail_errno(error, code, path);
}

orcplan_status destination_commit(destination *to, orcplan_error *error)
{
    if (!to->path)
        return ORCPLAN_OK;
    if (fflush(to->out) != 0 || ferror(to->out) || fsync(fileno(to->out)) != 0 ||
        rename(to->temporary, to->path) != 0)
        return fail_errno(error, errno, to->path);
    free(to->temporary);
    to->temporary = NULL;
    return ORCPLAN_OK;
}

void destination_close(destination *to)
{
    if (to->path && to->out)
        fclose(to->out);
    if (to->temporary)
        unlink(to->temporary);
    free(to->temporary);
}
