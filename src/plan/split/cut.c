#include "plan/split/cut.h"

#include "base/humanize.h"
#include "base/java.h"
#include "base/parallel.h"
#include "base/util.h"
#include "plan/split/blocks.h"
#include "plan/split/merge.h"
#include "plan/split/orc.h"
#include "plan/split/plain.h"
#include "plan/split/prune.h"

enum { FILES_PER_WORKER = 512 };

static bool cut_by_tail(cutter *worker, const input_file *input)
{
    const file_facts *file = input->file;
    if (file->tail)
        return cut_orc_by_stripes(worker, input);
    if (file->tail_unreadable || file->logical_length == 0) {
        const doubt_kind kind = !file->tail_unreadable                             ? FAILS_UNFLUSHED_TAIL
                                : file_is_out_of_reach(worker->rules->table, file) ? DOUBT_TAILS_UNREAD
                                                                                   : FAILS_CORRUPT_TAIL;
        doubt_at(&worker->doubts, kind, file->path);
        return true;
    }
    doubt_count(&worker->doubts, DOUBT_TAILS_MISSING, 1);
    return cut_orc_by_blocks(worker, input);
}

/* Leaves the file's splits in the worker's list, in place of the last file's. */
static bool cut_file(cutter *worker, const input_file *input)
{
    static bool (*const cutters[])(cutter *, const input_file *) = {
        [CUT_BI] = cut_orc_by_blocks,   [CUT_ETL] = cut_by_tail,          [CUT_SIZED] = cut_by_size,
        [CUT_PIECES] = cut_into_pieces, [CUT_WHOLE] = cut_into_one_piece, [CUT_BUCKET] = cut_orc_bucket,
    };
    worker->splits.count = 0;
    return cutters[input->cut](worker, input);
}

/* No fewer than the splits that cut_file() makes. */
static int64_t most_splits(const cut_rules *rules, const input_file *input)
{
    const file_facts *file = input->file;
    if (input->cut == CUT_ETL && file->tail)
        return file->tail->stripe_count + 1;
    if (input->cut == CUT_BUCKET)
        return input->copies;
    if (input->cut == CUT_WHOLE)
        return 1;
    const int64_t sized = input->size > 0 ? file->length / input->size : 0;
    if (input->cut == CUT_SIZED)
        return saturating_add(sized, 1);
    const int64_t blocks = (int64_t)file_block_count(file, rules->config);
    if (input->cut == CUT_PIECES)
        return saturating_add(sized, MAX(blocks, 1));
    if (rules->is_blob_store && rules->config->profile->cuts_blobs)
        return file->length / MAX(rules->config->blob_split_size, 1) + 1;
    return blocks;
}

/* One worker's files. They are cut twice, first for the lengths that decide where each split goes and then
 * into those places, which saves the memory for a second copy of all splits. */
typedef struct {
    input_file *first, *end;
    cutter worker;
    bool failed;
} file_share;

/* Unless the longest come first, all count as equally long, and so keep their order. */
static split_run prune_and_measure(file_share *share, bool longest_first)
{
    cutter worker = share->worker; /* on this thread's stack, so that workers share no cache line */
    cutter rehearsal = { .rules = worker.rules, .wants_only_lengths = true };
    split_run run = { 0 };
    int64_t room = 0;
    for (const input_file *input = share->first; input < share->end; input++)
        room += most_splits(worker.rules, input);
    bool fits = ARRAY_RESERVE(&run.keys, (size_t)room); /* pages that stay empty cost nothing */
    for (input_file *input = share->first; fits && input < share->end; input++) {
        fits = (input->cut != CUT_ETL || prune_stripes(&worker, input)) && cut_file(&rehearsal, input);
        for (size_t i = 0; fits && i < rehearsal.splits.count; i++)
            fits = run_add(&run, longest_first ? rehearsal.splits.items[i].length : 0);
        arena_reset(&rehearsal.memory);
    }
    ARRAY_FREE(&rehearsal.splits);
    arena_free(&rehearsal.memory);
    arena_free(&rehearsal.scratch);
    share->worker = worker;
    share->failed = !fits || !run_sort(&run);
    return run;
}

static void cut_into_places(file_share *share, const uint32_t *places, split *splits)
{
    cutter worker = share->worker;
    bool cut = true;
    for (const input_file *input = share->first; cut && input < share->end; input++) {
        cut = cut_file(&worker, input);
        for (size_t i = 0; cut && i < worker.splits.count; i++)
            splits[*places++] = worker.splits.items[i];
    }
    share->worker = worker;
    share->failed = !cut;
}

/* The buckets of one directory share a path. */
static int compare_paths(const void *left, const void *right)
{
    const input_file *a = left, *b = right;
    return a->file == b->file ? COMPARE(a->size, b->size) : java_path_compare(a->file->path, b->file->path);
}

/* Name order is nearly always path order already. */
static void sort_by_path(input_file_list *selected, int workers)
{
    bool sorted = true;
#pragma omp parallel for num_threads(workers) reduction(&& : sorted)
    for (size_t i = 1; i < selected->count; i++)
        sorted = sorted && compare_paths(&selected->items[i - 1], &selected->items[i]) <= 0;
    if (!sorted)
        ARRAY_SORT(selected, compare_paths);
}

static void join_results(cut_result *all, cutter *share)
{
    ARRAY_FREE(&share->splits);
    arena_free(&share->scratch);
    arena_adopt(&all->memory, &share->memory);
    doubts_join(&all->doubts, &share->doubts);
    all->pruning.stripes += share->pruning.stripes;
    all->pruning.stripes_pruned += share->pruning.stripes_pruned;
    all->pruning.bytes_pruned = saturating_add(all->pruning.bytes_pruned, share->pruning.bytes_pruned);
}

orcplan_status cut_files(const cut_rules *rules, input_file_list *selected, bool longest_first, int threads,
                         cut_result *result, orcplan_error *error)
{
    *result = (cut_result){ 0 };
    if (selected->count == 0)
        return ORCPLAN_OK;
    int64_t most = 0;
    for (size_t i = 0; i < selected->count; i++)
        most = saturating_add(most, most_splits(rules, &selected->items[i]));
    if (most > MAX_SPLITS)
        return FAIL(error, ORCPLAN_EINVAL,
                    "these files and settings could give %s splits, past the limit of %s", COUNT_TEXT(most),
                    COUNT_TEXT(MAX_SPLITS));

    const int workers = parallel_workers(threads, selected->count, FILES_PER_WORKER);
    if (longest_first)
        sort_by_path(selected, workers);
    const size_t count = (size_t)workers;
    file_share *shares = ARENA_NEW(&result->memory, file_share, count);
    split_run *runs = ARENA_NEW(&result->memory, split_run, count);
    if (!shares || !runs)
        return FAIL_NO_MEMORY(error);
    bool failed = false;
    size_t total = 0;
#pragma omp parallel for num_threads(workers) reduction(|| : failed) reduction(+ : total)
    for (size_t i = 0; i < count; i++) {
        shares[i] = (file_share){ .first = selected->items + selected->count * i / count,
                                  .end = selected->items + selected->count * (i + 1) / count,
                                  .worker.rules = rules };
        runs[i] = prune_and_measure(&shares[i], longest_first);
        failed = failed || shares[i].failed;
        total += runs[i].keys.count;
    }
    failed = failed || !ARRAY_RESERVE(&result->splits, total + 1);
#pragma omp parallel num_threads(workers)
    if (!failed) {
#pragma omp for
        for (size_t i = 0; i < count; i++)
            merge_slice(runs, count, i);
#pragma omp for nowait
        for (size_t i = 0; i < count; i++) {
            ARRAY_FREE(&runs[i].keys);
            cut_into_places(&shares[i], runs[i].places, result->splits.items);
        }
    }
    for (size_t i = 0; i < count; i++) {
        failed |= shares[i].failed;
        ARRAY_FREE(&runs[i].keys);
        free(runs[i].places);
        join_results(result, &shares[i].worker);
    }
    result->splits.count = failed ? 0 : total;
    return failed ? FAIL_NO_MEMORY(error) : ORCPLAN_OK;
}

void cut_result_free(cut_result *result)
{
    ARRAY_FREE(&result->splits);
    arena_free(&result->memory);
}
