/*
 * Reads through an io_uring of the worker's own. From Linux 5.19 the ring opens the files too, into a table
 * of its own, so that workers do not queue for the process's. Stats stay outside: the kernel would hand each
 * to another thread.
 */
#include <liburing.h>
#include <unistd.h>

#include "base/path.h"
#include "storage/local/local.h"

#ifndef RESOLVE_CACHED /* the headers may be older than the kernel */
#define RESOLVE_CACHED 0x20
#endif

/* A read in flight. Its index is also that of its file in the ring's table. */
typedef struct ring_slot {
    storage_read *read;
    bool is_opened_by_ring;
    struct ring_slot *next_free;
} ring_slot;

typedef struct {
    storage_reader base;
    struct io_uring ring;
    bool opens_files; /* until a read goes wrong: the plain calls tell why, and serve any file system */
    directory_cache directory;
    storage *owner;
    size_t in_ring, served;
    ring_slot *free_slots;
    ring_slot slots[];
} ring_reader;

static int ring_start(struct io_uring *ring, size_t depth)
{
    /* Completions then wait for this thread to ask, and do not interrupt its decoding. From Linux 6.1. */
    const int result =
        io_uring_queue_init((unsigned)depth, ring, IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN);
    return -(result == -EINVAL ? io_uring_queue_init((unsigned)depth, ring, 0) : result);
}

int ring_probe(void)
{
    struct io_uring ring;
    const int refusal = ring_start(&ring, 1);
    if (refusal)
        return refusal;
    /* This feature came with the plain read operation, in Linux 5.6. */
    const bool can_read = ring.features & IORING_FEAT_RW_CUR_POS;
    io_uring_queue_exit(&ring);
    return can_read ? 0 : EOPNOTSUPP;
}

/* Returns 0 or an errno. */
static int enter_kernel(ring_reader *reader, unsigned completions)
{
    const int submitted = io_uring_submit_and_wait(&reader->ring, completions);
    return submitted < 0 && submitted != -EINTR && submitted != -EAGAIN ? -submitted : 0;
}

/* Queued opens name the cached directory, so they must be made before it changes. */
static orcplan_status flush(ring_reader *reader, orcplan_error *error)
{
    int code = 0;
    while (!code && io_uring_sq_ready(&reader->ring))
        code = enter_kernel(reader, 0);
    return code ? fail_errno(error, code, "io_uring") : ORCPLAN_OK;
}

/* The listing has brought the name into memory, so the open is made as it is submitted, or else fails. Either
 * it or the read completes, never both. */
static void queue_open(ring_reader *reader, ring_slot *slot)
{
    static struct open_how how = { .flags = LOCAL_READ_FLAGS, .resolve = RESOLVE_CACHED };
    struct io_uring_sqe *entry = io_uring_get_sqe(&reader->ring);
    io_uring_prep_openat2_direct(entry, reader->directory.fd, path_name(slot->read->file->path), &how,
                                 (unsigned)(slot - reader->slots));
    io_uring_sqe_set_flags(entry, IOSQE_IO_LINK | IOSQE_CQE_SKIP_SUCCESS);
    io_uring_sqe_set_data(entry, slot);
}

/* The queue is never full, and a slot is free: the caller keeps to `depth`. */
static orcplan_status submit(storage_reader *self, storage_read *read, orcplan_error *error)
{
    ring_reader *reader = (ring_reader *)self;
    const span directory = path_parent(read->file->path);
    if (reader->opens_files && !directory_is_cached(&reader->directory, directory)) {
        TRY(flush(reader, error));
        reader->opens_files = directory_enter(&reader->directory, directory);
    }
    ring_slot *slot = reader->free_slots;
    reader->free_slots = slot->next_free;
    *slot = (ring_slot){ read, reader->opens_files, NULL };
    read->problem = NULL;
    read->fd = -1;
    if (reader->opens_files)
        queue_open(reader, slot);
    struct io_uring_sqe *entry = io_uring_get_sqe(&reader->ring);
    if (reader->opens_files || local_begin_read(&reader->directory, read))
        io_uring_prep_read(entry, reader->opens_files ? (int)(slot - reader->slots) : read->fd, read->buffer,
                           (unsigned)read->size, (uint64_t)read->offset);
    else
        io_uring_prep_nop(entry);
    io_uring_sqe_set_flags(entry, reader->opens_files ? IOSQE_FIXED_FILE : 0);
    io_uring_sqe_set_data(entry, slot);
    reader->in_ring++;
    return ORCPLAN_OK;
}

/* Enters the kernel when nothing is ready, or when a quarter of the ring is queued, so that a disk stays busy
 * while one system call still serves many reads. Returns 0 or an errno. */
static int reap(ring_reader *reader, ring_slot **done, int *result)
{
    struct io_uring *ring = &reader->ring;
    const size_t batch = reader->base.depth / 4 * (reader->opens_files ? 2 : 1);
    while (io_uring_cq_ready(ring) == 0 || io_uring_sq_ready(ring) > batch) {
        const int code = enter_kernel(reader, 1);
        if (code)
            return code;
        if (io_uring_cq_ready(ring))
            break;
    }
    struct io_uring_cqe *completion;
    const int peeked = io_uring_peek_cqe(ring, &completion);
    if (peeked < 0)
        return -peeked;
    *done = io_uring_cqe_get_data(completion);
    *result = completion->res;
    io_uring_cqe_seen(ring, completion);
    (*done)->next_free = reader->free_slots;
    reader->free_slots = *done;
    reader->in_ring--;
    return 0;
}

static orcplan_status wait_for_one(storage_reader *self, storage_read **done, orcplan_error *error)
{
    ring_reader *reader = (ring_reader *)self;
    ring_slot *slot;
    int result;
    const int code = reap(reader, &slot, &result);
    if (code)
        return fail_errno(error, code, "io_uring");
    *done = slot->read;
    const bool is_whole = result > 0 && (size_t)result == (*done)->size;
    reader->served += is_whole;
    if (slot->is_opened_by_ring && !is_whole) {
        TRY(flush(reader, error));
        reader->opens_files = false;
        local_begin_read(&reader->directory, *done);
        result = 0;
    }
    local_finish_read(*done, result);
    return ORCPLAN_OK;
}

static void close_reader(storage_reader *self)
{
    ring_reader *reader = (ring_reader *)self;
    ring_slot *abandoned = NULL;
    for (int result; reader->in_ring && reap(reader, &abandoned, &result) == 0 && abandoned;)
        if (abandoned->read->fd >= 0)
            close(abandoned->read->fd);
    reader->owner->ring_reads += reader->served;
    io_uring_queue_exit(&reader->ring);
    directory_cache_free(&reader->directory);
    free(reader);
}

orcplan_status ring_reader_open(storage *owner, size_t depth, storage_reader **out, orcplan_error *error)
{
    ring_reader *reader = malloc(sizeof *reader + depth * sizeof *reader->slots);
    if (!reader)
        return FAIL_NO_MEMORY(error);
    *reader = (ring_reader){ .base = { depth, submit, wait_for_one, close_reader },
                             .directory.fd = -1,
                             .owner = owner,
                             .free_slots = reader->slots };
    for (size_t i = 0; i < depth; i++)
        reader->slots[i].next_free = &reader->slots[i + 1];
    const int refusal = ring_start(&reader->ring, 2 * depth);
    if (refusal) {
        free(reader);
        return fail_errno(error, refusal, "io_uring");
    }
    reader->opens_files = (reader->ring.features & IORING_FEAT_LINKED_FILE) &&
                          io_uring_register_files_sparse(&reader->ring, (unsigned)depth) == 0;
    *out = &reader->base;
    return ORCPLAN_OK;
}
