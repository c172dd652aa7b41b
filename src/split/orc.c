#include "split/orc.h"

#include "base/java.h"
#include "base/util.h"
#include "split/blocks.h"
#include "split/overlap.h"
#include "split/projection.h"

enum { JAVA_WRITER = 0, LAST_KNOWN_WRITER = 5, FIRST_VERSION_OF_OTHER_WRITERS = 6 };

static bool add_split(cutter *worker, split item)
{
    item.format = FORMAT_ORC;
    if (item.weight <= 0)
        item.weight = item.length > 0 ? item.length : INT32_MAX;
    return ARRAY_PUSH(&worker->splits, item);
}

static bool cut_blob(cutter *worker, const file_facts *file)
{
    const int64_t size = MAX(worker->rules->config->blob_split_size, 1);
    for (int64_t offset = 0, length; offset < file->logical_length; offset += length) {
        length = MIN(size, file->logical_length - offset);
        if (!add_split(worker, (split){ .file = file, .offset = offset, .length = length }))
            return false;
    }
    return true;
}

bool cut_orc_by_blocks(cutter *worker, const file_facts *file)
{
    const plan_config *config = worker->rules->config;
    if (worker->rules->is_blob_store && config->profile->cuts_blobs)
        return cut_blob(worker, file);
    const size_t count = file->length > 0 ? file_block_count(file, config) : 0;
    for (size_t i = 0; i < count; i++) {
        const block_facts block = file_block(file, config, i);
        if (!add_split(worker, (split){ .file = file,
                                        .offset = block.offset,
                                        .length = block.length,
                                        .hosts = block.hosts,
                                        .host_count = block.host_count }))
            return false;
    }
    return true;
}

/* Why this release's ORC reader would reject a tail that is valid, or NULL. */
static const char *rejection(const hive_profile *profile, const tail_facts *tail)
{
    if (tail->codec == CODEC_ZSTD && !profile->reads_zstd)
        return "this release cannot read ZSTD";
    if (tail->codec == CODEC_BROTLI && !profile->reads_brotli)
        return "this release cannot read BROTLI";
    if (profile->checks_writer && tail->writer != JAVA_WRITER && tail->writer <= LAST_KNOWN_WRITER &&
        tail->writer_version < FIRST_VERSION_OF_OTHER_WRITERS)
        return "its writer claims an illegal version";
    return NULL;
}

/* A split carries its share of what the file's columns weigh. If they weigh nothing, as for count(*), every
 * split weighs as much as the whole file is long. */
static bool add_stripe_run(cutter *worker, const file_facts *file, stripe_facts run, int64_t file_weight)
{
    split item = { .file = file, .offset = run.offset, .length = run.length, .weight = file->length };
    if (file_weight > 0)
        item.weight = java_long((double)run.length / (double)file->length * (double)file_weight);
    return place_by_overlap(worker, &item) && add_split(worker, item);
}

bool cut_orc_by_stripes(cutter *worker, const file_facts *file, const bool *kept)
{
    const plan_config *config = worker->rules->config;
    const tail_facts *tail = file->tail;
    const char *cause = rejection(config->profile, tail);
    if (cause)
        cutter_note_failure(worker, file, cause);
    int64_t weight;
    if (!projection_weigh(worker, file, &weight))
        return false;
    if (tail->stripe_count == 0 && config->profile->splits_stripeless_file)
        return add_stripe_run(worker, file, (stripe_facts){ 0, file->length }, weight);

    const int64_t block_size = file_block_size(file, config);
    for (uint32_t next = 0; next < tail->stripe_count;) {
        stripe_facts run = tail->stripes[next++];
        if (kept && !kept[next - 1])
            continue;
        for (; next < tail->stripe_count && run.length < config->split_max && (!kept || kept[next]); next++) {
            const stripe_facts stripe = tail->stripes[next];
            if (run.length > worker->rules->split_min &&
                run.offset / block_size != stripe.offset / block_size)
                break;
            run.length = stripe.offset + stripe.length - run.offset;
        }
        if (!add_stripe_run(worker, file, run, weight))
            return false;
    }
    return true;
}
