/* Text for terminals. Names and messages come from files that anyone can write, so they go through here. */
#pragma once

#include <stdio.h>

#include "base/notes.h"
#include "base/span.h"

/* How a reader gets at what a text leaves out. The front end words these, once, before it prints. */
typedef struct {
    const char *all_notes, *all_tables, *all_advice, *all_statements, *all_changes, *more_changes;
    const char *all_vertices;
    const char *plan_table; /* a command, which a snapshot's path completes */
} text_hints;

extern text_hints hints;

/* Control characters, and bytes that are not UTF-8, are written as \xNN. */
void text_safe(FILE *out, span text);
/* The same in a format that has its own way to `spell` some bytes, and gives NULL for the others. */
void text_escaped(FILE *out, span text, const char *(*spell)(char byte));
/* printf, with the whole result made safe; then a newline. */
PRINTF_LIKE(2) void text_line(FILE *out, const char *format, ...);
/* The same in bold, on a terminal that allows it. */
PRINTF_LIKE(2) void text_heading(FILE *out, const char *format, ...);
/* A heading after a blank line. */
#define text_section(out, ...) (fputc('\n', out), text_heading(out, __VA_ARGS__))
/* Safe, and wrapped to the screen. Later lines are indented as far as `lead` reaches. */
void text_paragraph(FILE *out, const char *lead, const char *text);
/* A blank line, the title and a bullet a note; nothing if there are none. Only the first few are shown. */
void text_notes(FILE *out, const char *title, const notes *all);
/* "a.hql, /etc/hive/conf/NAME-site.xml", with a star for the names of several site files in one folder. */
void text_files(FILE *out, const char *const *paths, size_t count);
/* Ends a list that shows only `shown` of `count`. */
void text_more(FILE *out, size_t count, size_t shown, const char *hint);
/* A bar of up to `width` cells, padded to that width. A value above 0 always shows. */
void text_bar(FILE *out, int64_t value, int64_t largest, int width);
