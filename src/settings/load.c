#include "base/lines.h"
#include "settings/settings.h"

orcplan_status settings_load(settings *given, const char *path, orcplan_error *error)
{
    const char *name = arena_strdup(&given->memory, path);
    if (!name || !ARRAY_PUSH(&given->files, name))
        return FAIL_NO_MEMORY(error);
    line_reader *reader;
    TRY(lines_open(&reader, path, LINES_STRICT, error));
    orcplan_status status = ORCPLAN_OK;
    for (span line, key, value, rest; status == ORCPLAN_OK && lines_next(reader, &line);) {
        span_take_nocase(&line, "set ");
        if (!span_cut(line, "=", &key, &value))
            continue;
        span_cut(value, ";", &value, &rest);
        const char *origin = arena_printf(&given->memory, "%s:%zu", path, lines_number(reader));
        status = origin ? settings_set(given, key, span_trim(value), origin, error) : FAIL_NO_MEMORY(error);
    }
    return lines_close(reader, status, error);
}
