#include "plan/inputs.h"

#include "base/java.h"
#include "base/util.h"
#include "plan/count.h"
#include "split/projection.h"

/* HYBRID's threshold when it is given no hint. */
enum { DEFAULT_ETL_THRESHOLD = 100 };

/* The number of splits that Hive asks an input format for. */
static int32_t split_hint(const plan_config *config)
{
    if (config->profile->truncates_waves)
        return java_int((double)config->slots * java_int(config->grouping.waves));
    return java_int((float)config->slots * config->grouping.waves);
}

static bool hybrid_counts(const hive_profile *profile, const file_facts *file, bool is_nested)
{
    return file->length > 0 || profile->empty_files == EMPTY_FILES_COUNT ||
           (is_nested && profile->empty_files == EMPTY_FILES_COUNT_IN_SUBDIRECTORIES);
}

static void count_file(plan_inputs *inputs, const file_facts *file)
{
    inputs->files++;
    inputs->bytes = saturating_add(inputs->bytes, file->length);
    if (file->tail && inputs->stripes != STRIPES_UNKNOWN)
        inputs->stripes += file->tail->stripe_count;
    else if (file->length > 0 && !file->tail_unreadable)
        inputs->stripes = STRIPES_UNKNOWN;
}

static bool add_directory(const plan_request *request, const partition_facts *partition, plan_inputs *inputs)
{
    const hive_profile *profile = request->config->profile;
    const bool descends = profile->always_descends || request->config->recursive ||
                          request->config->engine == ENGINE_TEZ; /* Hive on Tez turns recursion on */
    input_directory directory = { .partition = partition, .first_source = inputs->sources.count };
    for (size_t i = 0; i < partition->file_count; i++) {
        const file_facts *file = &request->table->files.items[partition->first_file + i];
        const bool is_nested =
            partition->subdirectory_count && strchr(file_relative_path(partition, file), '/');
        if (is_nested && !descends) {
            inputs->files_left_out++;
            continue;
        }
        count_file(inputs, file);
        directory.counted_files += hybrid_counts(profile, file, is_nested);
        directory.bytes = saturating_add(directory.bytes, file->length);
        if (file->length > 0 &&
            !ARRAY_PUSH(&inputs->sources, (split_source){ .file = file, .format = FORMAT_ORC }))
            return false;
    }
    directory.source_count = inputs->sources.count - directory.first_source;
    return ARRAY_PUSH(&inputs->directories, directory);
}

static void set_method(plan_inputs *inputs, input_directory *directory, cut_method method)
{
    directory->method = method;
    for (size_t i = 0; i < directory->source_count; i++)
        inputs->sources.items[directory->first_source + i].method = (uint8_t)method;
}

static void choose_strategies(const plan_config *config, plan_inputs *inputs)
{
    const int64_t directories = (int64_t)inputs->directories.count;
    const int64_t hint = directories ? split_hint(config) / directories * directories : 0;
    inputs->etl_threshold = hint > 0 ? (int32_t)hint : DEFAULT_ETL_THRESHOLD;
    int64_t total = 0, seen = 0;
    for (int64_t i = 0; i < directories; i++)
        total += inputs->directories.items[i].counted_files;

    for (int64_t i = 0; i < directories; i++) {
        input_directory *directory = &inputs->directories.items[i];
        seen += directory->counted_files;
        bool uses_etl = config->strategy == STRATEGY_ETL;
        if (config->strategy == STRATEGY_HYBRID && directory->counted_files > 0) {
            const bool is_large = directory->bytes / directory->counted_files > config->split_max;
            uses_etl = is_large || seen <= inputs->etl_threshold;
            directory->cause = is_large ? CHOSEN_BY_SIZE : CHOSEN_BY_COUNT;
            directory->is_contested = !is_large && directory->source_count > 0 &&
                                      directory->counted_files <= inputs->etl_threshold &&
                                      total > inputs->etl_threshold;
            inputs->contested += directory->is_contested;
        }
        set_method(inputs, directory, uses_etl ? CUT_ETL : CUT_BI);
    }
}

orcplan_status inputs_select(const plan_request *request, plan_inputs *inputs, orcplan_error *error)
{
    *inputs = (plan_inputs){ 0 };
    const table_facts *table = request->table;
    const size_t count = request->partition_count ? request->partition_count : table->partitions.count;
    for (size_t i = 0; i < count; i++) {
        const partition_facts *partition = &table->partitions.items[request->first_partition + i];
        if (partition->format != FORMAT_ORC && partition->file_count)
            return FAIL(error, ORCPLAN_ECORRUPT, "%s: holds %s files, and only ORC can be planned",
                        partition->path, format_name(partition->format));
        if (!add_directory(request, partition, inputs))
            return FAIL_NO_MEMORY(error);
    }
    choose_strategies(request->config, inputs);
    return ORCPLAN_OK;
}

void inputs_settle(plan_inputs *inputs, cut_method method)
{
    for (size_t i = 0; i < inputs->directories.count; i++)
        if (inputs->directories.items[i].is_contested)
            set_method(inputs, &inputs->directories.items[i], method);
}

void inputs_free(plan_inputs *inputs)
{
    ARRAY_FREE(&inputs->directories);
    ARRAY_FREE(&inputs->sources);
}

orcplan_status inputs_mark_tails(const plan_request *request, bool *wanted, orcplan_error *error)
{
    plan_inputs inputs;
    const orcplan_status status = inputs_select(request, &inputs, error);
    inputs_settle(&inputs, CUT_ETL);
    for (size_t i = 0; status == ORCPLAN_OK && i < inputs.sources.count; i++)
        if (inputs.sources.items[i].method == CUT_ETL)
            wanted[inputs.sources.items[i].file - request->table->files.items] = true;
    inputs_free(&inputs);
    return status;
}

tail_detail inputs_tail_detail(const plan_request *request)
{
    return (tail_detail){ .column_weights = projection_needs_column_weights(request->query) };
}
