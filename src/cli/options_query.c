#include "cli/options_query.h"

static orcplan_status pick_columns(void *field, const char *value, orcplan_error *error)
{
    return query_pick_columns(field, value, error);
}

static orcplan_status choose_format(void *field, const char *value, orcplan_error *error)
{
    file_format *format = field;
    *format = format_from_name(span_trim(span_of(value)));
    if (*format == FORMAT_UNKNOWN)
        return FAIL(error, ORCPLAN_EINVAL,
                    "\"%s\" is not one of orc, textfile, parquet, rcfile, avro or sequencefile", value);
    return ORCPLAN_OK;
}

const option_spec query_option_specs[] = {
    { "columns", "A,B", "The columns read; all unless given, and '' for count(*).", pick_columns,
      offsetof(query_options, query) },
    { "stored-as", "FORMAT", "The files' format, as in STORED AS; told from their first bytes unless given.",
      choose_format, offsetof(query_options, query.table.format) },
    { 0 },
};

void query_options_free(query_options *options)
{
    query_free(&options->query);
}
