#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/path.h"
#include "storage/local/local.h"

static void fail_read(storage_read *read, int code)
{
    read->problem = problem_of_errno(code);
    snprintf(read->cause, sizeof read->cause, "%s", strerror(code));
}

static int open_retrying(int directory, const char *name, int flags)
{
    int fd;
    do
        fd = openat(directory, name, flags | O_CLOEXEC);
    while (fd < 0 && errno == EINTR);
    return fd;
}

bool directory_is_cached(const directory_cache *cache, span path)
{
    return cache->fd >= 0 && cache->path.count == path.size &&
           memcmp(cache->path.items, path.data, path.size) == 0;
}

bool directory_enter(directory_cache *cache, span path)
{
    if (directory_is_cached(cache, path))
        return true;
    if (cache->fd >= 0)
        close(cache->fd);
    cache->fd = -1;
    if (!ARRAY_RESERVE(&cache->path, path.size + 1) || !cache->path.items)
        return false;
    *(char *)mempcpy(cache->path.items, path.data, path.size) = '\0';
    cache->path.count = path.size;
    cache->fd = open_retrying(AT_FDCWD, cache->path.items, O_PATH | O_DIRECTORY);
    return cache->fd >= 0;
}

bool local_begin_read(directory_cache *cache, storage_read *read)
{
    read->problem = NULL;
    read->fd = directory_enter(cache, path_parent(read->file->path))
                   ? open_retrying(cache->fd, path_name(read->file->path), LOCAL_READ_FLAGS)
                   : open_retrying(AT_FDCWD, read->file->path, LOCAL_READ_FLAGS);
    if (read->fd < 0)
        fail_read(read, errno);
    return read->fd >= 0;
}

void local_finish_read(storage_read *read, int64_t result)
{
    size_t done = result > 0 ? (size_t)result : 0;
    while (done < read->size && !read->problem) {
        const ssize_t size =
            pread(read->fd, read->buffer + done, read->size - done, read->offset + (int64_t)done);
        if (size > 0) {
            done += (size_t)size;
        } else if (size == 0) {
            read->problem = PROBLEM_CHANGED;
            snprintf(read->cause, sizeof read->cause, "it has become shorter since it was listed");
        } else if (errno != EINTR) {
            fail_read(read, errno);
        }
    }
    if (read->fd >= 0)
        close(read->fd);
}

void directory_cache_free(directory_cache *cache)
{
    if (cache->fd >= 0)
        close(cache->fd);
    ARRAY_FREE(&cache->path);
}

typedef struct {
    storage_reader base;
    directory_cache directory;
    storage_read *done;
} pread_reader;

static orcplan_status submit(storage_reader *self, storage_read *read, orcplan_error *error)
{
    (void)error;
    pread_reader *reader = (pread_reader *)self;
    local_begin_read(&reader->directory, read);
    local_finish_read(read, 0);
    reader->done = read;
    return ORCPLAN_OK;
}

static orcplan_status hand_back(storage_reader *self, storage_read **done, orcplan_error *error)
{
    (void)error;
    *done = ((pread_reader *)self)->done;
    return ORCPLAN_OK;
}

static void close_reader(storage_reader *self)
{
    directory_cache_free(&((pread_reader *)self)->directory);
    free(self);
}

orcplan_status pread_reader_open(storage_reader **out, orcplan_error *error)
{
    pread_reader *reader = malloc(sizeof *reader);
    if (!reader)
        return FAIL_NO_MEMORY(error);
    *reader = (pread_reader){ .base = { 1, submit, hand_back, close_reader }, .directory.fd = -1 };
    *out = &reader->base;
    return ORCPLAN_OK;
}
