#include "write.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/util.h"
#include "tail.h"

enum { FILES_PER_CLAIM = 128 };

static orcplan_status make_parents(path_text path, orcplan_error *error)
{
    for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path.text, 0777) != 0 && errno != EEXIST)
            return fail_errno(error, errno, path.text);
        *slash = '/';
    }
    return ORCPLAN_OK;
}

/* Making the warehouse's directory is also what keeps two runs apart. */
static orcplan_status claim_directory(const char *directory, orcplan_error *error)
{
    static const char *const outputs[] = { "fsck.txt", "hosts.txt", "topology.txt", "warehouse" };
    path_text path;
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        snprintf(path.text, sizeof path.text, "%s/%s", directory, outputs[i]);
        struct stat status;
        if (lstat(path.text, &status) == 0)
            return FAIL(error, ORCPLAN_EIO, "%s already exists, and nothing is ever overwritten", path.text);
    }
    TRY(make_parents(path, error));
    return mkdir(path.text, 0777) == 0 ? ORCPLAN_OK : fail_errno(error, errno, path.text);
}

static bool write_at(int descriptor, const uint8_t *data, size_t size, int64_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = pwrite(descriptor, data + done, size - done, offset + (int64_t)done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

static orcplan_status write_file(const path_text *path, const tail_builder *builder, orcplan_error *error)
{
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    int descriptor = open(path->text, flags, 0666);
    if (descriptor < 0 && errno == ENOENT) {
        TRY(make_parents(*path, error));
        descriptor = open(path->text, flags, 0666);
    }
    if (descriptor < 0)
        return fail_errno(error, errno, path->text);
    const bool written = write_at(descriptor, (const uint8_t *)ORC_MAGIC, ORC_MAGIC_BYTES, 0) &&
                         write_at(descriptor, builder->tail.items, builder->tail.count, builder->offset);
    int code = written ? 0 : errno;
    if (close(descriptor) != 0 && !code)
        code = errno;
    return code ? fail_errno(error, code, path->text) : ORCPLAN_OK;
}

static orcplan_status link_file(const path_text *original, const path_text *path, orcplan_error *error)
{
    if (link(original->text, path->text) == 0)
        return ORCPLAN_OK;
    TRY(make_parents(*path, error));
    return link(original->text, path->text) == 0 ? ORCPLAN_OK : fail_errno(error, errno, path->text);
}

typedef enum { PASS_ORIGINALS, PASS_LINKS } write_pass;

static orcplan_status make_file(layout *all, write_pass pass, int64_t index, tail_builder *builder,
                                orcplan_error *error)
{
    const file_id file = layout_file(all, index), original = layout_original(all, file);
    if (pass != (original.number == file.number ? PASS_ORIGINALS : PASS_LINKS))
        return ORCPLAN_OK;
    const path_text path = layout_path(all, file);
    if (pass == PASS_LINKS) {
        const path_text original_path = layout_path(all, original);
        all->lengths[index] = all->lengths[file.table->first_file + original.number];
        return link_file(&original_path, &path, error);
    }
    if (!tail_build(builder, all->recipe, file))
        return FAIL_NO_MEMORY(error);
    all->lengths[index] = builder->offset + (int64_t)builder->tail.count;
    return write_file(&path, builder, error);
}

static orcplan_status run_pass(layout *all, write_pass pass, orcplan_error *error)
{
    work_queue queue = { .count = (size_t)all->recipe->files };
#pragma omp parallel num_threads(parallel_workers((int)all->recipe->threads, queue.count, FILES_PER_CLAIM))
    {
        tail_builder builder = { 0 };
        orcplan_error failure;
        for (size_t next, end; work_claim(&queue, FILES_PER_CLAIM, &next, &end);) {
            orcplan_status status = ORCPLAN_OK;
            while (next < end && status == ORCPLAN_OK)
                status = make_file(all, pass, (int64_t)next++, &builder, &failure);
            work_report(&queue, status, &failure);
        }
        tail_builder_free(&builder);
    }
    return work_status(&queue, error);
}

orcplan_status write_warehouse(layout *all, orcplan_error *error)
{
    TRY(claim_directory(all->recipe->directory, error));
    TRY(run_pass(all, PASS_ORIGINALS, error));
    return all->recipe->distinct ? run_pass(all, PASS_LINKS, error) : ORCPLAN_OK;
}
