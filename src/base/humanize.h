/* Numbers as people read them, returned by value so that one printf can take several. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/span.h"

typedef struct {
    char text[64];
} human_text;

human_text human_count(int64_t count);                    /* 25,604 */
human_text human_bytes(int64_t bytes);                    /* 1.5 GiB */
human_text human_duration(double ms);                     /* 143 ms, 2.4 s */
human_text human_plural(int64_t count, const char *noun); /* 1 file, 25,604 files */

/* The texts themselves, which last until the end of the enclosing expression. */
#define COUNT_TEXT(count) human_count((int64_t)(count)).text
#define BYTES_TEXT(bytes) human_bytes(bytes).text
#define PLURAL_TEXT(count, noun) human_plural((int64_t)(count), noun).text

/* Reads a size from the command line: 268435456, 256M, 256MB, 256 MiB, 1.5g. Every unit is binary. */
bool human_parse_bytes(span text, int64_t *bytes);
