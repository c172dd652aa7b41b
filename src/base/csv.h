/*
 * Reads a table as people export it: separated by commas, semicolons, tabs or bars, with the header anywhere
 * below some title lines, in any letter case, among empty rows and the rules that SQL clients draw.
 */
#pragma once

#include "base/error.h"
#include "base/notes.h"
#include "base/span.h"

enum { CSV_MAX_COLUMNS = 32 };

/* `cells` follows the order of the caller's column names, trimmed; a column that the file lacks is empty.
 * A failure stops the reading and gets "PATH:LINE: " before its message. */
typedef orcplan_status (*csv_row_visitor)(void *context, const span *cells, orcplan_error *error);

/* The header is the first row that has the first `required` of `names`. Other columns get a warning, or
 * without `warnings` are refused. A header cell may write '_' as a space or '-', and may carry a qualifier,
 * as in "t.name". */
orcplan_status csv_read(const char *path, const char *const *names, size_t count, size_t required,
                        notes *warnings, csv_row_visitor visit, void *context, orcplan_error *error);

/* A whole number as a spreadsheet may have saved it: 1234567, 1,234,567, 1 234 567, 1.234.567 or 1234567.0.
 * What could mean two numbers (1.234) or has lost digits (1.23E+06) is refused, naming `column`. */
orcplan_status csv_whole_number(span cell, const char *column, int64_t *value, orcplan_error *error);
