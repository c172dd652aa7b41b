/* The small parts of base: paths, numbers for people, UTF-8, names and arenas. */
#include <stdio.h>

#include "base/humanize.h"
#include "base/names.h"
#include "base/path.h"
#include "base/utf8.h"
#include "base/util.h"
#include "unit.h"

static void paths_are_normalized_as_text(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        { "/", "/" },      { "//a//b/", "/a/b" }, { "/a/./b/../c", "/a/c" },
        { "/../..", "/" }, { "/a/..", "/" },      { "/a/.../..b", "/a/.../..b" }
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        char path[32];
        snprintf(path, sizeof path, "%s", pairs[i][0]);
        path_normalize(path);
        assert_string_equal(path, pairs[i][1]);
    }
    assert_string_equal(path_under("/a/b/c", "/a"), "b/c");
    assert_string_equal(path_under("/a", "/"), "a");
    assert_null(path_under("/ab", "/a"));
    assert_true(span_is(path_parent("/a"), "/"));
}

static void assert_text(human_text actual, const char *expected)
{
    assert_string_equal(actual.text, expected);
}

static void numbers_print_for_people(void **state)
{
    (void)state;
    assert_text(human_count(999), "999");
    assert_text(human_count(-100000), "-100,000");
    assert_text(human_count(INT64_MIN), "-9,223,372,036,854,775,808");
    assert_text(human_bytes(1023), "1023 B");
    assert_text(human_bytes(1536), "1.5 KiB");
    assert_text(human_bytes(1 << 30), "1 GiB");
    assert_text(human_bytes(INT64_MAX), "8 EiB");
    assert_text(human_plural(1, "entry"), "1 entry");
    assert_text(human_plural(1200, "entry"), "1,200 entries");
}

static void sizes_are_read_in_binary_units(void **state)
{
    (void)state;
    static const char *const same[] = { "268435456", "256M", "256mb", " 256 MiB ", "0.25g", "268435456B" };
    static const char *const refused[] = { "", "M", "-1", "1.5", "1.2.3G", "1iB", "1 MBs", "8E", "1,5G" };
    int64_t bytes;
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        assert_true(human_parse_bytes(span_of(same[i]), &bytes));
        assert_int_equal(bytes, 256 << 20);
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(human_parse_bytes(span_of(refused[i]), &bytes));
}

static void integers_fill_64_bits_and_no_more(void **state)
{
    (void)state;
    int64_t value;
    assert_true(span_to_int64(span_of("-9223372036854775808"), &value));
    assert_int_equal(value, INT64_MIN);
    assert_true(span_to_int64(span_of("+9223372036854775807"), &value));
    assert_int_equal(value, INT64_MAX);
    static const char *const refused[] = {
        "", "-", "9223372036854775808", "-9223372036854775809", "1 ", "0x1"
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(span_to_int64(span_of(refused[i]), &value));
}

static void invalid_utf8_is_replaced_a_byte_at_a_time(void **state)
{
    (void)state;
    span text = span_of("aé€😀");
    static const uint32_t points[] = { 'a', 0xE9, 0x20AC, 0x1F600 };
    for (size_t i = 0; i < COUNT_OF(points); i++)
        assert_int_equal(utf8_next(&text), points[i]);
    /* Stray, over-long, a surrogate, past U+10FFFF, and cut short. */
    text = span_of("\x80\xC0\xAF\xED\xA0\x80\xF4\x90\x80\x80\xE2\x82");
    for (size_t left = text.size; left--;) {
        assert_int_equal(utf8_next(&text), UTF8_REPLACEMENT);
        assert_int_equal(text.size, left);
    }
}

static void names_keep_their_ids_as_the_set_grows(void **state)
{
    (void)state;
    name_set set = { 0 };
    arena memory = { 0 };
    assert_int_equal(names_find(&set, span_of("0")), NO_NAME);
    for (uint32_t turn = 0; turn < 20000; turn++)
        assert_int_equal(names_add(&set, span_of(arena_printf(&memory, "%u", turn % 10000))), turn % 10000);
    assert_string_equal(names_text(&set, 17), "17");
    assert_int_equal(names_find(&set, span_of("10000")), NO_NAME);
    names_free(&set);
    arena_free(&memory);
}

static void arenas_refuse_overflow_and_keep_what_they_adopt(void **state)
{
    (void)state;
    arena owner = { 0 }, donor = { 0 };
    assert_null(arena_alloc(&owner, SIZE_MAX));
    assert_null(arena_array(&owner, SIZE_MAX / 2 + 2, 2));
    assert_non_null(arena_alloc(&owner, 0));
    const char *first = arena_strdup(&donor, "first");
    assert_non_null(arena_array(&donor, 3 << 20, 1));
    arena_adopt(&owner, &donor);
    arena_free(&donor);
    assert_non_null(arena_array(&owner, 1000, 1));
    assert_string_equal(first, "first");
    arena_free(&owner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_normalized_as_text),
        cmocka_unit_test(numbers_print_for_people),
        cmocka_unit_test(sizes_are_read_in_binary_units),
        cmocka_unit_test(integers_fill_64_bits_and_no_more),
        cmocka_unit_test(invalid_utf8_is_replaced_a_byte_at_a_time),
        cmocka_unit_test(names_keep_their_ids_as_the_set_grows),
        cmocka_unit_test(arenas_refuse_overflow_and_keep_what_they_adopt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
