/* Java's corners. The expected values were printed by OpenJDK 17. */
#include <float.h>
#include <math.h>

#include "base/java.h"
#include "base/util.h"
#include "unit.h"

static void casts_truncate_and_saturate(void **state)
{
    (void)state;
    assert_int_equal(java_int(-1.9), -1);
    assert_int_equal(java_int(2147483646.9), INT32_MAX - 1);
    assert_int_equal(java_int(3e9), INT32_MAX);
    assert_int_equal(java_int(-INFINITY), INT32_MIN);
    assert_int_equal(java_int(NAN), 0);
    assert_int_equal(java_long(0x1p63), INT64_MAX);
    assert_int_equal(java_long(-1e19), INT64_MIN);
    assert_int_equal(java_long(NAN), 0);
    assert_int_equal(java_add(INT64_MAX, 1), INT64_MIN);
    assert_int_equal(java_multiply(INT64_MAX, 2), -2);
}

static void assert_rising(const char *const *texts, size_t count, int (*compare)(const char *, const char *))
{
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count; b++)
            if (COMPARE(compare(texts[a], texts[b]), 0) != COMPARE(a, b))
                fail_msg("\"%s\" and \"%s\" are out of order", texts[a], texts[b]);
}

static int compare_strings(const char *a, const char *b)
{
    return java_string_compare(span_of(a), span_of(b));
}

static void strings_compare_by_utf16_unit(void **state)
{
    (void)state;
    static const char *const rising[] = { "",  "/rack", "10.0.0.1", "EmptyLocation", "h10", "h2", "é", "ê",
                                          "😀", "😁",     "～" };
    assert_rising(rising, COUNT_OF(rising), compare_strings);
}

static void paths_compare_as_uris(void **state)
{
    (void)state;
    static const char *const rising[] = { "/a",  "/a!", "/a$",        "/a b", "/a#", "/a%",
                                          "/a[", "/a{", "/a\xC2\xA0", "/a&",  "/a-", "/a/b",
                                          "/aZ", "/az", "/aé",        "/a😀",  "/a～" };
    assert_rising(rising, COUNT_OF(rising), java_path_compare);
}

static void names_that_are_not_utf8_still_have_one_order(void **state)
{
    (void)state;
    static const char *const rising[] = { "/a\x80", "/a\xFE", "/a\xFF", "/a\xFE!" };
    assert_rising(rising, COUNT_OF(rising), java_path_compare);
}

static const struct map_case {
    const char *name, *inserted, *iterated;
} maps[] = {
    { "hosts", "h1 h2 h10 EmptyLocation /default-rack 10.0.0.1 nöde 😀",
      "h10 /default-rack 😀 h1 h2 10.0.0.1 nöde EmptyLocation" },
    { "twelve keys share 16 buckets", "a b c d e f g h i j k q", "a q b c d e f g h i j k" },
    { "the thirteenth doubles them", "a b c d e f g h i j k l q", "a b c d e f g h i j k l q" },
    { "so does a ninth in one bucket", "A Q a q 1 ! 00A 00Q 00a 00q", "A a ! 00A 00a Q q 1 00Q 00q" },
    { "equal hashes keep their order", "BB Aa", "BB Aa" },
};

static void iterates_as_a_hash_map(void **state)
{
    const struct map_case *row = *state;
    span keys[16] = { 0 }, inserted = span_of(row->inserted), iterated = span_of(row->iterated);
    uint32_t ids[16], count = 0;
    for (; inserted.size; count++) {
        keys[count] = span_next_word(&inserted);
        ids[count] = count;
    }
    assert_true(java_hash_map_order(ids, count, keys));
    for (uint32_t i = 0; i < count; i++)
        assert_int_equal(java_string_compare(keys[ids[i]], span_next_word(&iterated)), 0);
}

static void floats_print_as_in_java(void **state)
{
    (void)state;
    static const struct {
        float value;
        const char *text;
    } floats[] = { { 1.7F, "1.7" },
                   { 0, "0.0" },
                   { 100, "100.0" },
                   { -2.5F, "-2.5" },
                   { 0.001F, "0.001" },
                   { 0.0001F, "1.0E-4" },
                   { 9999999, "9999999.0" },
                   { 1e7F, "1.0E7" },
                   { 0.0012345678F, "0.0012345678" },
                   { 1.5e-20F, "1.5E-20" },
                   { FLT_MAX, "3.4028235E38" },
                   { NAN, "NaN" },
                   { -INFINITY, "-Infinity" } };
    for (size_t i = 0; i < COUNT_OF(floats); i++) {
        const java_float_text printed = java_float_string(floats[i].value);
        assert_string_equal(printed.text, floats[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(casts_truncate_and_saturate),
        cmocka_unit_test(strings_compare_by_utf16_unit),
        cmocka_unit_test(paths_compare_as_uris),
        cmocka_unit_test(names_that_are_not_utf8_still_have_one_order),
        cmocka_unit_test(floats_print_as_in_java),
    };
    return RUN_ROWS(maps, iterates_as_a_hash_map) + cmocka_run_group_tests(tests, NULL, NULL);
}
