#include "table/facts.h"

#include "base/path.h"

static const struct {
    const char *name, *stored_as, *input_format;
} formats[FORMAT_COUNT] = {
    [FORMAT_UNKNOWN] = { "unknown", "", "" },
    [FORMAT_ORC] = { "orc", "orcfile", "OrcInputFormat" },
    [FORMAT_TEXT] = { "text", "textfile", "TextInputFormat" },
    [FORMAT_PARQUET] = { "parquet", "parquetfile", "MapredParquetInputFormat" },
    [FORMAT_RCFILE] = { "rcfile", "rcfile", "RCFileInputFormat" },
    [FORMAT_AVRO] = { "avro", "avrofile", "AvroContainerInputFormat" },
    [FORMAT_SEQUENCEFILE] = { "sequencefile", "sequencefile", "SequenceFileInputFormat" },
    [FORMAT_LZO] = { "lzo", "lzo", "com.hadoop.mapred.DeprecatedLzoTextInputFormat" },
};

const char *format_name(file_format format)
{
    return formats[format].name;
}

file_format format_from_name(span name)
{
    name = span_trim(name);
    if (span_starts_with(name, "org.apache.hadoop.")) {
        const char *last_dot = memrchr(name.data, '.', name.size);
        name = span_skip(name, (size_t)(last_dot + 1 - name.data));
    }
    for (file_format format = FORMAT_ORC; format < FORMAT_COUNT; format++)
        if (span_is_nocase(name, formats[format].name) || span_is_nocase(name, formats[format].stored_as) ||
            span_is_nocase(name, formats[format].input_format))
            return format;
    return FORMAT_UNKNOWN;
}

orcplan_status table_init(table_facts *table, const char *origin, orcplan_error *error)
{
    *table = (table_facts){ 0 };
    table->origin = arena_strdup(&table->memory, origin);
    if (!table->origin || hosts_add(&table->hosts, span_of("localhost")) != LOCALHOST)
        return FAIL_NO_MEMORY(error);
    return ORCPLAN_OK;
}

orcplan_status table_init_like(table_facts *table, const table_facts *model, orcplan_error *error)
{
    TRY(table_init(table, model->origin, error));
    for (uint32_t host = 0; host < names_count(&model->hosts.names); host++) {
        if (hosts_add(&table->hosts, model->hosts.names.by_id.items[host]) != host ||
            !hosts_set_rack(&table->hosts, host, span_of(hosts_rack(&model->hosts, host))))
            return FAIL_NO_MEMORY(error);
        table->hosts.address_of.items[host] = model->hosts.address_of.items[host];
    }
    for (size_t i = 0; i < model->unlisted.count; i++)
        if (!ARRAY_PUSH(&table->unlisted, model->unlisted.items[i]))
            return FAIL_NO_MEMORY(error);
    table->is_estimate = model->is_estimate;
    table->has_only_committed = model->has_only_committed;
    notes_append(&table->problems, &model->problems);
    notes_append(&table->assumptions, &model->assumptions);
    notes_append(&table->warnings, &model->warnings);
    return table_notes_status(table, error);
}

void table_free(table_facts *table)
{
    ARRAY_FREE(&table->partitions);
    ARRAY_FREE(&table->files);
    ARRAY_FREE(&table->unlisted);
    hosts_free(&table->hosts);
    notes_free(&table->problems);
    notes_free(&table->assumptions);
    notes_free(&table->warnings);
    arena_free(&table->memory);
}

void table_add_problem(table_facts *table, const char *path, const char *code, const char *format, ...)
{
    arena scratch = { 0 };
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&scratch, format, arguments);
    va_end(arguments);
    const char *address = arena_printf(&scratch, "%s%s", table->origin, path);
    if (message && address)
        notes_add_problem(&table->problems, address, code, "%s", message);
    else
        table->problems.failed = true;
    arena_free(&scratch);
}

void table_doubt(table_facts *table, notes *into, accuracy_kind effect, const char *code, const char *format,
                 ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&table->memory, format, arguments);
    va_end(arguments);
    notes_add(into, code, "%s", message ? message : "");
    into->failed |= !message;
    table->is_estimate |= effect != ACCURACY_EXACT;
}

orcplan_status table_notes_status(const table_facts *table, orcplan_error *error)
{
    TRY(notes_status(&table->problems, error));
    TRY(notes_status(&table->assumptions, error));
    return notes_status(&table->warnings, error);
}

/* Compares an address in three parts with a problem's. */
static int compare_address(const void *parts, const void *problem)
{
    const char *const *part = parts, *path = ((const note *)problem)->path;
    for (int i = 0; i < 2; path += strlen(part[i++])) {
        const int order = strncmp(part[i], path, strlen(part[i]));
        if (order)
            return order;
    }
    return strcmp(part[2], path);
}

bool file_is_out_of_reach(const table_facts *table, const file_facts *file)
{
    const char *address[] = { table->origin, file->path, file->logical_length ? "" : ACID_SIDE_SUFFIX };
    const size_t count = table->problems.list.count;
    const note *problem =
        count ? bsearch(address, table->problems.list.items, count, sizeof(note), compare_address) : NULL;
    const span code = span_of(problem ? problem->code : "");
    return span_is(code, PROBLEM_GONE) || span_is(code, PROBLEM_DENIED) ||
           span_is(code, PROBLEM_UNREADABLE) || span_is(code, PROBLEM_CHANGED) ||
           (problem && strcmp(problem->message, NO_LZO_MESSAGE) == 0);
}

const char *file_relative_path(const partition_facts *partition, const file_facts *file)
{
    return path_under(file->path, partition->path);
}

bool table_is_iceberg(const table_facts *table)
{
    const partition_facts *only = table->partitions.count == 1 ? table->partitions.items : NULL;
    for (size_t i = 0; only && only->subdirectory_count && i < only->file_count; i++) {
        const span name = span_of(file_relative_path(only, &table->files.items[i]));
        if (span_starts_with(name, "metadata/") && span_ends_with(name, ".metadata.json"))
            return true;
    }
    return false;
}

bool file_adopt_blocks(file_facts *file, const file_facts *from, host_table *hosts, const host_table *others,
                       arena *memory)
{
    block_facts *blocks = ARENA_NEW(memory, block_facts, from->block_count);
    for (uint32_t i = 0; blocks && i < from->block_count; i++) {
        blocks[i] = from->blocks[i];
        uint32_t *ids = ARENA_NEW(memory, uint32_t, blocks[i].host_count);
        for (uint32_t j = 0; j < blocks[i].host_count; j++)
            if (!ids || (ids[j] = hosts_adopt(hosts, others, blocks[i].hosts[j])) == NO_NAME)
                return false;
        blocks[i].hosts = ids;
    }
    file->blocks = blocks;
    file->block_count = blocks ? from->block_count : 0;
    file->placement = from->placement;
    return blocks != NULL;
}
