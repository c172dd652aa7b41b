#include "analysis/latency/floor.h"
#include "harness/workload.h"
#include "orc/decoder.h"

/* As many as two pairs of workers leave, whatever the number of threads here. */
enum { MERGED_RUNS = 4 };

static size_t stage_floor(workload *input)
{
    require_ok(floor_read_local(&input->table, input->threads, &harness_error));
    return input->table.files.count;
}

static size_t stage_list(workload *input)
{
    table_facts table;
    gatherer job = workload_gatherer(input, &table);
    require_ok(gather_list(&job, &input->location, &harness_error));
    table_free(&table);
    return input->table.files.count;
}

/* Reads and decodes, into a copy of the listing. */
static size_t stage_tails(workload *input)
{
    const table_facts *listed = &input->table;
    table_facts table;
    gatherer job = workload_gatherer(input, &table);
    for (size_t i = 0; i < listed->partitions.count; i++)
        require_memory(ARRAY_PUSH(&table.partitions, listed->partitions.items[i]));
    for (size_t i = 0; i < listed->files.count; i++) {
        require_memory(ARRAY_PUSH(&table.files, listed->files.items[i]));
        table.files.items[i].tail = NULL;
    }
    require_ok(gather_tails(&job, NULL, &(tail_detail){ 0 }, &harness_error));
    table_free(&table);
    return job.statistics.tails_read;
}

static size_t stage_decode(workload *input)
{
    const tail_detail detail = { 0 };
    arena facts = { 0 };
    orc_decoder decoder = { .detail = &detail, .keep = &facts };
    for (size_t i = 0; i < input->table.files.count; i++) {
        const tail_input bytes = { .bytes = input->tails[i],
                                   .file_length = input->table.files.items[i].length,
                                   .starts_with_magic = true };
        tail_output output;
        require_ok(orc_decode(&decoder, &bytes, &output, &harness_error));
    }
    orc_decoder_free(&decoder);
    arena_free(&facts);
    return input->table.files.count;
}

static size_t stage_cut(workload *input)
{
    cut_result result;
    require_ok(cut_files(&input->plan.rules, &input->plan.inputs.selected, false, input->threads, &result,
                         &harness_error));
    cut_result_free(&result);
    return input->table.files.count;
}

static size_t stage_merge(workload *input)
{
    split_run runs[MERGED_RUNS] = { 0 };
    const size_t total = input->unsorted.count;
    for (size_t i = 0; i < MERGED_RUNS; i++) {
        for (size_t next = total * i / MERGED_RUNS; next < total * (i + 1) / MERGED_RUNS; next++)
            require_memory(run_add(&runs[i], input->unsorted.items[next].length));
        require_memory(run_sort(&runs[i]));
    }
    for (size_t i = 0; i < MERGED_RUNS; i++)
        merge_slice(runs, MERGED_RUNS, i);
    for (size_t i = 0; i < MERGED_RUNS; i++) {
        ARRAY_FREE(&runs[i].keys);
        free(runs[i].places);
    }
    return total;
}

size_t stage_group(workload *input)
{
    grouping result = { 0 };
    tez_record record;
    require_ok(tez_group(&input->grouper, &result, &record, &harness_error));
    grouping_free(&result);
    return input->grouper.end;
}

static size_t plan_table(const workload *input, const table_facts *table)
{
    const plan_request request = workload_request(input, table);
    plan built;
    require_ok(plan_build(&request, &built, &harness_error));
    plan_free(&built);
    return table->files.count;
}

/* Cuts, merges and groups: what each further plan of a sweep costs. */
static size_t stage_replan(workload *input)
{
    return plan_table(input, &input->table);
}

static size_t stage_whole(workload *input)
{
    table_facts table;
    gatherer job = workload_gatherer(input, &table);
    const plan_request request = workload_request(input, job.table);
    require_ok(
        gather_table(&job, &input->location, &(request_list){ &request, 1 }, TAILS_NEEDED, &harness_error));
    const size_t files = plan_table(input, &table);
    table_free(&table);
    return files;
}

const named_stage stages[] = {
    { "floor", stage_floor }, { "list", stage_list },   { "tails", stage_tails }, { "decode", stage_decode },
    { "cut", stage_cut },     { "merge", stage_merge }, { "group", stage_group }, { "replan", stage_replan },
    { "whole", stage_whole }, { NULL, NULL },
};
