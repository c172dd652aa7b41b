#include "report/json.h"

#include <math.h>
#include <yajl/yajl_gen.h>

#include "base/json_memory.h"
#include "base/utf8.h"

static void write_out(void *out, const char *text, size_t size)
{
    fwrite_unlocked(text, 1, size, out);
}

/* A "<" can only be inside a string, where its escape means the same and cannot end a script element. */
static void write_out_in_page(void *out, const char *text, size_t size)
{
    span rest = { text, size }, before;
    while (span_cut(rest, "<", &before, &rest)) {
        write_out(out, before.data, before.size);
        fputs("\\u003c", out);
    }
    write_out(out, before.data, before.size);
}

/* False if nothing more can be written. */
static bool write_key(json_writer *json, const char *key)
{
    if (key && !json->failed)
        yajl_gen_string(json->generator, (const unsigned char *)key, strlen(key));
    return !json->failed;
}

/* With a print callback, this is all that it ever allocates. */
static yajl_gen new_generator(arena *memory)
{
    json_memory guard = { .memory = memory };
    if (setjmp(guard.out_of_memory))
        return NULL;
    const yajl_alloc_funcs allocator = json_allocator(&guard);
    return yajl_gen_alloc(&allocator);
}

static void begin(json_writer *json, FILE *out, bool in_page)
{
    *json = (json_writer){ 0 };
    json->generator = new_generator(&json->memory);
    json->failed = !json->generator;
    if (json->failed)
        return;
    yajl_gen_config(json->generator, yajl_gen_beautify, !in_page);
    yajl_gen_config(json->generator, yajl_gen_indent_string, "  ");
    yajl_gen_config(json->generator, yajl_gen_print_callback, in_page ? write_out_in_page : write_out, out);
    json_object(json, NULL);
    json_integer(json, "format_version", JSON_FORMAT_VERSION);
}

void json_begin(json_writer *json, FILE *out)
{
    begin(json, out, false);
}

void json_begin_in_page(json_writer *json, FILE *out)
{
    begin(json, out, true);
}

orcplan_status json_end(json_writer *json, orcplan_error *error)
{
    json_object_end(json);
    arena_free(&json->memory);
    ARRAY_FREE(&json->repaired);
    return json->failed ? FAIL_NO_MEMORY(error) : ORCPLAN_OK;
}

void json_object(json_writer *json, const char *key)
{
    if (write_key(json, key))
        yajl_gen_map_open(json->generator);
}

void json_object_end(json_writer *json)
{
    if (!json->failed)
        yajl_gen_map_close(json->generator);
}

void json_array(json_writer *json, const char *key)
{
    if (write_key(json, key))
        yajl_gen_array_open(json->generator);
}

void json_array_end(json_writer *json)
{
    if (!json->failed)
        yajl_gen_array_close(json->generator);
}

static void append_repaired(json_writer *json, span text)
{
    static const char replacement[] = "\xEF\xBF\xBD";
    json->failed |= !ARRAY_RESERVE(&json->repaired, json->repaired.count + text.size * 3 + 1);
    while (text.size && !json->failed) {
        span character = text;
        const bool is_valid = utf8_next(&text) != UTF8_REPLACEMENT;
        character = is_valid ? (span){ character.data, character.size - text.size } : span_of(replacement);
        memcpy(json->repaired.items + json->repaired.count, character.data, character.size);
        json->repaired.count += character.size;
    }
}

static void write_string(json_writer *json, const char *key, span first, span second)
{
    json->repaired.count = 0;
    append_repaired(json, first);
    append_repaired(json, second);
    if (write_key(json, key))
        yajl_gen_string(json->generator, (const unsigned char *)json->repaired.items, json->repaired.count);
}

void json_span(json_writer *json, const char *key, span value)
{
    write_string(json, key, value, span_of(""));
}

void json_string(json_writer *json, const char *key, const char *value)
{
    if (value)
        json_span(json, key, span_of(value));
    else
        json_null(json, key);
}

void json_joined(json_writer *json, const char *key, const char *first, const char *second)
{
    write_string(json, key, span_of(first), span_of(second));
}

void json_integer(json_writer *json, const char *key, int64_t value)
{
    if (write_key(json, key))
        yajl_gen_integer(json->generator, value);
}

void json_real(json_writer *json, const char *key, double value, int digits)
{
    char text[48];
    const int size = snprintf(text, sizeof text, "%.*g", digits, value);
    if (!isfinite(value))
        json_null(json, key);
    else if (write_key(json, key))
        yajl_gen_number(json->generator, text, (size_t)size);
}

void json_boolean(json_writer *json, const char *key, bool value)
{
    if (write_key(json, key))
        yajl_gen_bool(json->generator, value);
}

void json_null(json_writer *json, const char *key)
{
    if (write_key(json, key))
        yajl_gen_null(json->generator);
}

void json_notes(json_writer *json, const char *key, const notes *all)
{
    json_array(json, key);
    for (size_t i = 0; i < all->list.count; i++) {
        const note *item = &all->list.items[i];
        json_object(json, NULL);
        if (item->path)
            json_string(json, "path", item->path);
        json_string(json, "code", item->code);
        json_string(json, "message", item->message);
        json_object_end(json);
    }
    json_array_end(json);
}
