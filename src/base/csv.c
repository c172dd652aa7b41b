#include "base/csv.h"

#include <stdio.h>

#include "base/array.h"
#include "base/lines.h"
#include "base/text_buffer.h"
#include "base/util.h"

enum { MAX_TITLE_LINES = 100 };
static const char separators[] = ",;\t|";

typedef struct {
    const char *const *names;
    size_t count, required;
    char separator; /* '\0' until the header is found */
    size_t header_cells, header_names;
    bool has_rows, has_short_rows, is_unended;
    char strangers[200]; /* the header's cells that are none of the names, in quotes */
    size_t stranger_count;
    notes *warnings;                  /* without it, strangers are refused */
    size_t position[CSV_MAX_COLUMNS]; /* of each name in a row, or SIZE_MAX */
    text_buffer record;               /* one row, which a quoted line break can spread over several lines */
    ARRAY(char) unquoted;
    ARRAY(span) cells;
} csv_table;

/* Unquotes one cell into `out`, and returns where it ends in `record`. */
static size_t read_cell(span record, size_t at, char separator, char *out, size_t *size, bool *unclosed)
{
    while (at < record.size && record.data[at] == ' ')
        at++;
    bool quoted = at < record.size && record.data[at] == '"';
    *size = 0;
    for (at += quoted; at < record.size && (quoted || record.data[at] != separator); at++) {
        if (quoted && record.data[at] == '"') {
            quoted = at + 1 < record.size && record.data[at + 1] == '"';
            if (!quoted)
                continue;
            at++;
        }
        out[(*size)++] = record.data[at];
    }
    *unclosed = quoted;
    return at;
}

static bool split_cells(csv_table *table, char separator, bool *unclosed)
{
    const span record = { table->record.items, table->record.count };
    if (!ARRAY_RESERVE(&table->unquoted, record.size + 1))
        return false;
    char *out = table->unquoted.items;
    table->cells.count = 0;
    for (size_t at = 0, size; at <= record.size; at++, out += size) {
        at = read_cell(record, at, separator, out, &size, unclosed);
        if (!ARRAY_PUSH(&table->cells, span_trim((span){ out, size })))
            return false;
    }
    return true;
}

static bool names_column(span cell, const char *name)
{
    const size_t size = strlen(name);
    if (cell.size < size || (cell.size > size && cell.data[cell.size - size - 1] != '.'))
        return false;
    cell = span_skip(cell, cell.size - size);
    for (size_t i = 0; i < size; i++)
        if ((cell.data[i] == ' ' || cell.data[i] == '-' ? '_' : ascii_lower(cell.data[i])) != name[i])
            return false;
    return true;
}

/* How many of the names the cells hold; 0 unless the required ones are among them. */
static size_t match_header(const csv_table *table, size_t *position, const char **repeated)
{
    size_t found = 0;
    for (size_t name = 0; name < table->count; name++) {
        position[name] = SIZE_MAX;
        for (size_t cell = 0; cell < table->cells.count; cell++) {
            if (!names_column(table->cells.items[cell], table->names[name]))
                continue;
            if (position[name] != SIZE_MAX)
                *repeated = table->names[name];
            position[name] = cell;
        }
        if (position[name] == SIZE_MAX && name < table->required)
            return 0;
        found += position[name] != SIZE_MAX;
    }
    return found;
}

static void find_strangers(csv_table *table)
{
    enum { LONGEST_SHOWN = 60 };
    table->strangers[0] = '\0';
    table->stranger_count = 0;
    for (size_t cell = 0; cell < table->cells.count; cell++) {
        const span text = table->cells.items[cell];
        bool is_known = text.size == 0;
        for (size_t name = 0; name < table->count; name++)
            is_known |= table->position[name] == cell;
        if (is_known)
            continue;
        const size_t used = strlen(table->strangers);
        const char *comma = table->stranger_count++ ? ", " : "";
        if (used + LONGEST_SHOWN + sizeof ", '', ..." <= sizeof table->strangers)
            snprintf(table->strangers + used, sizeof table->strangers - used, "%s\"%.*s\"", comma,
                     (int)MIN(text.size, LONGEST_SHOWN), text.data);
        else if (table->strangers[used - 1] != '.')
            memcpy(table->strangers + used, ", ...", sizeof ", ...");
    }
}

static void describe_strangers(const csv_table *table, orcplan_error *out)
{
    error_format(out, "%s", table->names[table->count - 1]);
    for (size_t i = table->count - 1; i-- > 0;)
        error_prefix(out, "%s, ", table->names[i]);
    error_prefix(out, "the header's %s %s none of the columns ", table->strangers,
                 table->stranger_count > 1 ? "are" : "is");
}

/* Until a row has been read, a line that holds more of the names takes over: the other was a title. */
static orcplan_status try_header(csv_table *table, bool *is_header, orcplan_error *error)
{
    const char *repeated = NULL;
    for (const char *separator = separators; *separator; separator++) {
        size_t position[CSV_MAX_COLUMNS];
        bool unclosed;
        if (!split_cells(table, *separator, &unclosed))
            return FAIL_NO_MEMORY(error);
        const size_t found = match_header(table, position, &repeated);
        if (found > table->header_names) {
            *is_header = true;
            table->header_names = found;
            table->separator = *separator;
            table->header_cells = table->cells.count;
            memcpy(table->position, position, sizeof position);
            find_strangers(table);
        }
    }
    if (*is_header && repeated)
        return FAIL(error, ORCPLAN_ECORRUPT, "the header names the column \"%s\" twice", repeated);
    return ORCPLAN_OK;
}

/* Rules such as +----+, and the row counts that SQL clients print last. */
static bool is_decoration(span line)
{
    line = span_trim(line);
    size_t drawn = 0;
    while (drawn < line.size && strchr("+-=|:` ", line.data[drawn]))
        drawn++;
    if (drawn == line.size)
        return true;
    span_take(&line, "(");
    int64_t rows;
    if (!span_to_int64(span_next_word(&line), &rows))
        return false;
    const span word = span_next_word(&line);
    return span_is(word, "rows") || span_is(word, "row") || span_is(word, "rows)") || span_is(word, "row)");
}

static orcplan_status visit_row(csv_table *table, csv_row_visitor visit, void *context, orcplan_error *error)
{
    size_t filled = table->cells.count;
    while (filled && table->cells.items[filled - 1].size == 0)
        filled--;
    size_t position[CSV_MAX_COLUMNS];
    const char *repeated;
    if (filled == 0 || (match_header(table, position, &repeated) &&
                        memcmp(position, table->position, table->count * sizeof *position) == 0))
        return ORCPLAN_OK; /* an empty row, or the header again where two files were joined */
    if (!table->warnings && table->stranger_count) {
        describe_strangers(table, error);
        return ORCPLAN_ECORRUPT;
    }
    if (filled > table->header_cells)
        return FAIL(error, ORCPLAN_ECORRUPT,
                    "the row has %zu cells but the header has %zu; put quotes round a value that holds '%c'",
                    filled, table->header_cells, table->separator);
    /* A file that leaves out its empty last cells does so in other rows too. */
    const bool is_short = table->cells.count < table->header_cells;
    if (is_short && table->is_unended && !table->has_short_rows)
        return FAIL(error, ORCPLAN_ECORRUPT,
                    "the last row has %zu of %zu cells and no line end, so the file was cut short",
                    table->cells.count, table->header_cells);
    table->has_short_rows |= is_short;
    span cells[CSV_MAX_COLUMNS];
    for (size_t i = 0; i < table->count; i++)
        cells[i] = table->position[i] < filled ? table->cells.items[table->position[i]] : span_of("");
    table->has_rows = true;
    return visit(context, cells, error);
}

static orcplan_status append_line(csv_table *table, span line, orcplan_error *error)
{
    if (table->record.count + line.size + 1 > LINE_LIMIT_BYTES)
        return FAIL(error, ORCPLAN_ECORRUPT, "a quote is never closed");
    return text_append(&table->record, line) && ARRAY_PUSH(&table->record, '\n') ? ORCPLAN_OK
                                                                                 : FAIL_NO_MEMORY(error);
}

static orcplan_status read_rows(csv_table *table, line_reader *reader, csv_row_visitor visit, void *context,
                                orcplan_error *error)
{
    bool unclosed = false;
    for (span line; lines_next(reader, &line);) {
        if (!unclosed) {
            table->record.count = 0;
            if (is_decoration(line))
                continue;
        }
        table->is_unended = lines_is_unended(reader);
        TRY(append_line(table, line, error));
        if (unclosed && !memchr(line.data, '"', line.size))
            continue;
        if (!table->separator && lines_number(reader) > MAX_TITLE_LINES)
            break;
        bool is_header = false;
        if (!table->has_rows && !unclosed)
            TRY(try_header(table, &is_header, error));
        if (is_header || !table->separator)
            continue;
        if (!split_cells(table, table->separator, &unclosed))
            return FAIL_NO_MEMORY(error);
        if (!unclosed)
            TRY(visit_row(table, visit, context, error));
    }
    return unclosed ? FAIL(error, ORCPLAN_ECORRUPT, "a quote is never closed") : ORCPLAN_OK;
}

orcplan_status csv_read(const char *path, const char *const *names, size_t count, size_t required,
                        notes *warnings, csv_row_visitor visit, void *context, orcplan_error *error)
{
    csv_table table = { .names = names, .count = count, .required = required, .warnings = warnings };
    line_reader *reader;
    TRY(lines_open(&reader, path, LINES_STRICT, error));
    const orcplan_status status =
        lines_close(reader, read_rows(&table, reader, visit, context, error), error);
    ARRAY_FREE(&table.record);
    ARRAY_FREE(&table.unquoted);
    ARRAY_FREE(&table.cells);
    TRY(status);
    if (table.warnings && table.stranger_count) {
        orcplan_error words;
        describe_strangers(&table, &words);
        notes_add(table.warnings, "columns_ignored", "%s: %s, and so not read.", path, words.message);
        return notes_status(table.warnings, error);
    }
    if (table.separator)
        return ORCPLAN_OK;
    error_format(error, "\"%s\"", table.names[table.required - 1]);
    for (size_t i = table.required - 1; i-- > 0;)
        error_prefix(error, "\"%s\", ", table.names[i]);
    error_prefix(error, "%s: found no header row that names the column%s ", path,
                 table.required > 1 ? "s" : "");
    return ORCPLAN_ECORRUPT;
}

/* Removes a thousands separator from the front of `text`, and returns it; NULL if there is none. */
static const char *take_thousands_separator(span *text)
{
    static const char *const marks[] = {
        ",", ".", " ", "'", "_", "\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x99"
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (span_take(text, marks[i]))
            return marks[i];
    return NULL;
}

/* As in 1.048576E+06, which has lost no digit. */
static bool is_exact_scientific(span cell, int64_t *value)
{
    const span lead = span_take_digits(&cell);
    if (!span_take(&cell, ".") && !span_take(&cell, ","))
        return false;
    const span fraction = span_take_digits(&cell);
    int64_t exponent;
    char digits[24];
    return span_take_nocase(&cell, "e+") && span_to_int64(cell, &exponent) &&
           exponent == (int64_t)fraction.size && lead.size == 1 && exponent < 19 &&
           span_to_int64((span){ digits, (size_t)snprintf(digits, sizeof digits, "%c%.*s", *lead.data,
                                                          SPAN_ARGS(fraction)) },
                         value);
}

orcplan_status csv_whole_number(span cell, const char *column, int64_t *value, orcplan_error *error)
{
    if (is_exact_scientific(cell, value))
        return ORCPLAN_OK;
    span rest = cell;
    const span lead = span_take_digits(&rest);
    bool valid = span_to_int64(lead, value);
    const char *grouping = NULL;
    size_t groups = 0;
    while (valid && rest.size) {
        const char *mark = take_thousands_separator(&rest);
        const span digits = span_take_digits(&rest);
        int64_t part;
        valid = mark && span_to_int64(digits, &part);
        if (valid && digits.size == 3 && lead.size <= 3 && *lead.data != '0' &&
            (!grouping || grouping == mark)) {
            grouping = mark;
            groups++;
            valid =
                !__builtin_mul_overflow(*value, 1000, value) && !__builtin_add_overflow(*value, part, value);
        } else if (valid) {
            valid = part == 0 && rest.size == 0 && mark != grouping && (*mark == '.' || *mark == ',');
        }
    }
    if (valid && groups == 1 && *grouping == '.' && cell.size == lead.size + 4)
        return FAIL(error, ORCPLAN_ECORRUPT,
                    "%s \"%.*s\" could be a fraction or have a thousands separator; write plain digits",
                    column, SPAN_ARGS(cell));
    if (!valid)
        return FAIL(error, ORCPLAN_ECORRUPT,
                    "%s \"%.*s\" is not a whole number from 0 to 2^63 - 1; write all its digits, with no "
                    "unit or exponent",
                    column, (int)MIN(cell.size, 80), cell.data);
    return ORCPLAN_OK;
}
