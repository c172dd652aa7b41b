#include "snapshot/output.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "snapshot/layout.h"

static orcplan_status check_replaceable(const char *path, orcplan_error *error)
{
    bool is_empty;
    const orcplan_status status = snapshot_check_header(path, &is_empty, error);
    if (status == ORCPLAN_OK || status == ORCPLAN_ENOENT)
        return ORCPLAN_OK;
    error_prefix(error, "will not replace ");
    return status;
}

static orcplan_status resolve(snapshot_output *output, orcplan_error *error)
{
    char real[PATH_MAX];
    if (realpath(output->name, real)) {
        output->path = arena_strdup(&output->memory, real);
    } else {
        const char *file = path_name(output->name);
        const char *directory =
            arena_printf(&output->memory, "%.*s.", (int)(file - output->name), output->name);
        if (!directory)
            return FAIL_NO_MEMORY(error);
        if (!*file || !realpath(directory, real))
            return fail_errno(error, errno, output->name);
        output->path = path_join(&output->memory, real, file);
    }
    if (!output->path)
        return FAIL_NO_MEMORY(error);
    output->partial = arena_printf(&output->memory, "%s.partial", output->path);
    output->journal = arena_printf(&output->memory, "%s.partial-journal", output->path);
    output->lock = arena_printf(&output->memory, "%s.lock", output->path);
    return output->partial && output->journal && output->lock ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
}

static orcplan_status take_lock(snapshot_output *output, orcplan_error *error)
{
    /* The holder removes the file before it lets go, so a lock counts only while the file keeps its name. */
    while (output->lock_fd < 0) {
        const int fd = open(output->lock, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (fd < 0)
            return fail_errno(error, errno, output->lock);
        struct stat held, named;
        if (flock(fd, LOCK_EX | LOCK_NB) != 0 || fstat(fd, &held) != 0) {
            const int code = errno;
            close(fd);
            return code == EWOULDBLOCK
                       ? FAIL(error, ORCPLAN_EIO, "%s: another run of orcplan is writing it", output->name)
                       : fail_errno(error, code, output->lock);
        }
        if (held.st_size > 0) {
            close(fd);
            return FAIL(error, ORCPLAN_EIO, "will not replace %s: it is not orcplan's lock file",
                        output->lock);
        }
        if (lstat(output->lock, &named) == 0 && named.st_ino == held.st_ino)
            output->lock_fd = fd;
        else
            close(fd);
    }
    return ORCPLAN_OK;
}

orcplan_status output_claim(snapshot_output *output, const char *name, orcplan_error *error)
{
    *output = (snapshot_output){ .name = name, .lock_fd = -1, .partial_fd = -1 };
    TRY(check_replaceable(name, error));
    TRY(resolve(output, error));
    TRY(take_lock(output, error));
    return check_replaceable(output->partial, error);
}

orcplan_status output_create(snapshot_output *output, orcplan_error *error)
{
    unlink(output->partial);
    unlink(output->journal);
    /* The new file is as private as the one that it replaces. */
    struct stat old;
    const bool replaces = stat(output->path, &old) == 0;
    output->partial_fd = open(output->partial, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
    if (output->partial_fd < 0)
        return fail_errno(error, errno, output->partial);
    if (replaces && fchown(output->partial_fd, (uid_t)-1, old.st_gid) != 0)
        old.st_mode &= ~(mode_t)S_IRWXG | (old.st_mode & S_IRWXO)
                                              << 3; /* another group: no more than others */
    if (replaces)
        fchmod(output->partial_fd, (old.st_mode & 0666) | S_IRUSR | S_IWUSR);
    return ORCPLAN_OK;
}

orcplan_status output_flush(const snapshot_output *output, orcplan_error *error)
{
    return fsync(output->partial_fd) == 0 ? ORCPLAN_OK : fail_errno(error, errno, output->partial);
}

orcplan_status output_publish(snapshot_output *output, orcplan_error *error)
{
    const span parent = path_parent(output->path);
    const char *directory = arena_strndup(&output->memory, parent.data, parent.size);
    if (!directory)
        return FAIL_NO_MEMORY(error);
    TRY(output_flush(output, error));
    TRY(check_replaceable(output->path, error));
    if (rename(output->partial, output->path) != 0)
        return fail_errno(error, errno, output->name);
    close(output->partial_fd);
    output->partial_fd = -1;
    /* Should this fail, a power cut may bring back the old snapshot, which is whole too. */
    const int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
    return ORCPLAN_OK;
}

void output_release(snapshot_output *output)
{
    if (output->partial_fd >= 0) {
        unlink(output->partial);
        unlink(output->journal);
        close(output->partial_fd);
    }
    if (output->lock_fd >= 0) {
        unlink(output->lock);
        close(output->lock_fd);
    }
    arena_free(&output->memory);
}
