#include "report/text.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/humanize.h"
#include "base/path.h"
#include "base/utf8.h"
#include "base/util.h"

enum { WIDEST = 100, NARROWEST = 40, NOTES_SHOWN = 10, LINE_BYTES = 16 * 1024 };

text_hints hints;

void text_escaped(FILE *out, span text, const char *(*spell)(char byte))
{
    while (text.size) {
        const char *start = text.data;
        /* In a format for programs, a name that reads like an escape must differ from one that needs it. */
        const bool mimics_escape = spell && span_starts_with(text, "\\x");
        const uint32_t character = utf8_next(&text);
        const bool is_plain = !mimics_escape && utf8_is_printable(character, (size_t)(text.data - start));
        for (; start < text.data; start++) {
            const char *spelling = spell && !mimics_escape ? spell(*start) : NULL;
            if (spelling)
                fputs(spelling, out);
            else if (is_plain)
                fputc(*start, out);
            else
                fprintf(out, "%sx%02x", spell && spell('\\') ? spell('\\') : "\\", (unsigned char)*start);
        }
    }
}

void text_safe(FILE *out, span text)
{
    text_escaped(out, text, NULL);
}

__attribute__((format(printf, 2, 0))) static void print_safely(FILE *out, const char *format,
                                                               va_list arguments)
{
    char line[LINE_BYTES];
    const int size = vsnprintf(line, sizeof line, format, arguments);
    text_safe(out, span_of(line));
    if (size >= (int)sizeof line)
        fputs("...", out);
}

void text_line(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_safely(out, format, arguments);
    va_end(arguments);
    fputc('\n', out);
}

void text_heading(FILE *out, const char *format, ...)
{
    const char *no_color = getenv("NO_COLOR");
    const bool is_bold = isatty(fileno(out)) && !(no_color && *no_color);
    fputs(is_bold ? "\033[1m" : "", out);
    va_list arguments;
    va_start(arguments, format);
    print_safely(out, format, arguments);
    va_end(arguments);
    fputs(is_bold ? "\033[0m\n" : "\n", out);
}

static size_t screen_width(FILE *out)
{
    struct winsize screen;
    if (ioctl(fileno(out), TIOCGWINSZ, &screen) != 0 || screen.ws_col < NARROWEST)
        return WIDEST;
    return (size_t)MIN(screen.ws_col - 1, WIDEST);
}

static void wrap_words(FILE *out, span text, size_t indent, size_t *column)
{
    const size_t width = screen_width(out);
    for (span word; text.size;) {
        span_cut(text, " ", &word, &text);
        if (*column > indent && *column + 1 + word.size > width)
            *column = (size_t)fprintf(out, "\n%*s", (int)indent, "") - 1;
        if (*column > indent)
            *column += (size_t)fprintf(out, " ");
        text_safe(out, word);
        *column += word.size;
    }
}

void text_paragraph(FILE *out, const char *lead, const char *text)
{
    size_t column = strlen(lead);
    fputs(lead, out);
    wrap_words(out, span_of(text), column, &column);
    fputc('\n', out);
}

void text_notes(FILE *out, const char *title, const notes *all)
{
    if (all->list.count == 0)
        return;
    text_section(out, "%s", title);
    for (size_t i = 0; i < MIN(all->list.count, NOTES_SHOWN); i++) {
        const note *item = &all->list.items[i];
        if (item->path)
            text_line(out, "  - %s: %s", item->path, item->message);
        else
            text_paragraph(out, "  - ", item->message);
    }
    text_more(out, all->list.count, NOTES_SHOWN, hints.all_notes);
}

static bool is_site_file_in(const char *path, span folder)
{
    return path_name(path) == path + folder.size && memcmp(path, folder.data, folder.size) == 0 &&
           span_ends_with(span_of(path), "-site.xml");
}

void text_files(FILE *out, const char *const *paths, size_t count)
{
    for (size_t first = 0, end; first < count; first = MAX(end, first + 1)) {
        const span folder = { paths[first], (size_t)(path_name(paths[first]) - paths[first]) };
        for (end = first; end < count && is_site_file_in(paths[end], folder);)
            end++;
        fputs(first ? ", " : "", out);
        text_safe(out, folder);
        text_safe(out, span_of(end > first + 1 ? "*-site.xml" : path_name(paths[first])));
    }
}

void text_more(FILE *out, size_t count, size_t shown, const char *hint)
{
    if (count > shown)
        fprintf(out, "  and %s more%s%s\n", COUNT_TEXT(count - shown), hint ? "; " : "", hint ? hint : "");
}

void text_bar(FILE *out, int64_t value, int64_t largest, int width)
{
    const int filled = value > 0 ? MAX((int)((double)value / (double)largest * width), 1) : 0;
    for (int i = 0; i < width; i++)
        fputc(i < filled ? '#' : ' ', out);
}
