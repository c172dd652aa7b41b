/* Borrowed runs of text, for parsing without copying. Letter case and white space are ASCII's in any locale.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} span;

/* For printf's "%.*s". */
#define SPAN_ARGS(text) (int)(text).size, (text).data

static inline span span_of(const char *text)
{
    return (span){ text, strlen(text) };
}

static inline span span_skip(span text, size_t count)
{
    return (span){ text.data + count, text.size - count };
}

static inline bool ascii_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool ascii_is_letter(char c)
{
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

/* The value of a hexadecimal digit, or -1. */
int ascii_hex_value(char c);
/* These two change `text` in place and return it. NULL, from a failed allocation, passes through. */
char *ascii_make_lower(char *text);
/* Each %XX becomes its byte, and any other '%' stays. */
char *percent_decode(char *text);

span span_trim(span text);
bool span_is(span text, const char *word);
bool span_is_nocase(span text, const char *word);
bool span_starts_with(span text, const char *prefix);
bool span_ends_with(span text, const char *suffix);
/* Removes `prefix` from the front of `text` if it is there. */
bool span_take(span *text, const char *prefix);
bool span_take_nocase(span *text, const char *prefix);
/* Splits at the first `separator`. Without one: false, `before` is all of `text` and `after` is empty. */
bool span_cut(span text, const char *separator, span *before, span *after);
/* Removes and returns the next run of non-space characters; empty at the end. */
span span_next_word(span *text);
/* Removes the next trimmed, non-empty item of a list such as "a, b". False at the end. */
bool span_next_item(span *list, const char *separator, span *item);
/* An optional sign and decimal digits, and nothing else. False on overflow. */
bool span_to_int64(span text, int64_t *value);
/* Removes and returns the digits at the front; empty if there are none. */
span span_take_digits(span *text);
/* The same as a number. False if there are none, and on overflow. */
bool span_take_number(span *text, int64_t *value);
