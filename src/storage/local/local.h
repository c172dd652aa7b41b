/* The local file system. */
#pragma once

#include "storage/backend.h"

orcplan_status local_storage_open(storage **out, const storage_options *options, orcplan_error *error);

/* Between the backend's own files: */

orcplan_status local_stat(storage *self, const char *path, storage_entry *entry, orcplan_error *error);
orcplan_status local_list(storage *self, storage_listing *listings, size_t count, int threads, arena *memory,
                          orcplan_error *error);
const char *problem_of_errno(int code);

/* The directory of the file last opened, so that its neighbours cost one path component each. */
typedef struct {
    ARRAY(char) path;
    int fd; /* -1 at first */
} directory_cache;

bool directory_is_cached(const directory_cache *cache, span path);
/* False if the caller must open by the whole path. */
bool directory_enter(directory_cache *cache, span path);

/* O_NONBLOCK, in case the file has become a pipe since it was listed. */
#define LOCAL_READ_FLAGS (O_RDONLY | O_NONBLOCK | O_NOCTTY)

/* Sets the read's `fd`, or else its `problem`. */
bool local_begin_read(directory_cache *cache, storage_read *read);
/* Closes the file. `result` is what a first attempt gave: the bytes that it read, or -errno. Whatever that
 * left unread is read now. */
void local_finish_read(storage_read *read, int64_t result);
void directory_cache_free(directory_cache *cache);

orcplan_status pread_reader_open(storage_reader **out, orcplan_error *error);
/* 0 if this process may read through a ring, else an errno. */
int ring_probe(void);
orcplan_status ring_reader_open(storage *owner, size_t depth, storage_reader **out, orcplan_error *error);
