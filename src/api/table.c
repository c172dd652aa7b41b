#include "api/shared.h"

static const option_group groups[] = { TABLE_OPTION_GROUPS(0), { 0 } };

orcplan_status orcplan_table_new(orcplan_table **out, orcplan_error *error)
{
    *out = calloc(1, sizeof **out);
    return *out ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
}

orcplan_status orcplan_table_set(orcplan_table *table, const char *option, const char *value,
                                 orcplan_error *error)
{
    if (table->state != TABLE_UNREAD)
        return FAIL(error, ORCPLAN_EINVAL, "a table's options must be set before it is read");
    return set_option(groups, &table->input, "a table", option, value, &table->memory, error);
}

orcplan_status orcplan_table_read(orcplan_table *table, const char *const *locations, size_t count,
                                  const orcplan_settings *conf, orcplan_error *error)
{
    if (table->state != TABLE_UNREAD ||
        (count == 0 && !table->input.query.sql && !table->input.query.sql_path))
        return FAIL(error, ORCPLAN_EINVAL,
                    "a table is read once, from at least one location, a name or a statement");
    USE_C_LOCALE();
    table->state = TABLE_FAILED;
    const text_list copies = { .items = ARENA_NEW(&table->memory, const char *, count), .count = count };
    for (size_t i = 0; i < count; i++)
        if (!copies.items || !(copies.items[i] = arena_strdup(&table->memory, locations[i])))
            return FAIL_NO_MEMORY(error);
    if (conf)
        TRY(settings_overlay(&table->input.context.conf, &conf->conf, error));
    TRY(table_input_read(&table->input, &copies, TAILS_NEEDED, ERROR_OR_SPARE(error)));
    table->state = TABLE_READ;
    return ORCPLAN_OK;
}

void orcplan_table_free(orcplan_table *table)
{
    if (!table)
        return;
    table_input_free(&table->input);
    arena_free(&table->memory);
    free(table);
}
