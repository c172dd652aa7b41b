#include <zlib.h>

#include "base/lines.h"
#include "memory_file.h"
#include "unit.h"

#define BYTES(literal)               \
    {                                \
        literal, sizeof(literal) - 1 \
    }

static const struct text_case {
    const char *name;
    span saved;
    const char *lines;
} texts[] = {
    { "empty", BYTES(""), "" },
    { "LF", BYTES("a\n\nb\n"), "a\n\nb\n" },
    { "CRLF", BYTES("a\r\n\r\nb\r\n"), "a\n\nb\n" },
    { "CR", BYTES("a\r\rb\r"), "a\n\nb\n" },
    { "mixed", BYTES("a\n\rb\r\nc"), "a\n\nb\nc\n" },
    { "no last line end", BYTES("a\nb"), "a\nb\n" },
    { "BOM", BYTES("\xEF\xBB\xBFx\n"), "x\n" },
    { "not UTF-8", BYTES("n\xF6te\n"), "n\xF6te\n" },
};

static void gives_the_clean_lines(void **state)
{
    const struct text_case *row = *state;
    arena memory = { 0 };
    span text;
    orcplan_error error;
    assert_ok(lines_read_all(memory_file(row->saved.data, row->saved.size), 100, &memory, &text, &error),
              error);
    assert_string_equal(text.data, row->lines);
    arena_free(&memory);
}

static void assert_refused(const char *path, size_t limit, const char *cause)
{
    arena memory = { 0 };
    span text;
    orcplan_error error;
    assert_int_not_equal(lines_read_all(path, limit, &memory, &text, &error), ORCPLAN_OK);
    if (!strstr(error.message, path) || !strstr(error.message, cause))
        fail_msg("%s", error.message);
    arena_free(&memory);
}

static void failures_name_the_file_and_the_cause(void **state)
{
    (void)state;
    assert_refused("/no/such/file", 100, "No such file");
    assert_refused("/", 100, "Is a directory");
    assert_refused(memory_file("\xFF\xFEx\0\n\0", 6), 100, "UTF-16");
    assert_refused(memory_file("abc\ndef\n", 8), 7, "limit of 7 bytes");
}

/* Lines of three bytes put a read's end between CR and LF sooner or later, whatever its size. */
static void a_line_end_may_straddle_two_reads(void **state)
{
    (void)state;
    enum { LINES = 400000 };
    static char saved[3 * LINES];
    for (size_t i = 0; i < sizeof saved; i++)
        saved[i] = "x\r\n"[i % 3];
    line_reader *reader;
    assert_int_equal(lines_open(&reader, memory_file(saved, sizeof saved), LINES_STRICT, NULL), ORCPLAN_OK);
    for (span line; lines_next(reader, &line);)
        assert_true(span_is(line, "x"));
    assert_int_equal(lines_number(reader), LINES);
    assert_int_equal(lines_close(reader, ORCPLAN_OK, NULL), ORCPLAN_OK);
}

static void a_line_past_the_limit_is_refused_or_comes_in_pieces(void **state)
{
    (void)state;
    static char saved[3 * LINE_LIMIT_BYTES];
    memset(saved, 'x', sizeof saved);
    arena memory = { 0 };
    span text;
    assert_int_equal(lines_read_all(memory_file(saved, LINE_LIMIT_BYTES), SIZE_MAX, &memory, &text, NULL),
                     ORCPLAN_OK);
    arena_free(&memory);
    assert_refused(memory_file(saved, LINE_LIMIT_BYTES + 1), SIZE_MAX, ":1: the line is longer");

    line_reader *reader;
    assert_int_equal(lines_open(&reader, memory_file(saved, sizeof saved), LINES_LENIENT, NULL), ORCPLAN_OK);
    size_t total = 0;
    for (span line; lines_next(reader, &line); total += line.size)
        assert_true(line.size < 2 * LINE_LIMIT_BYTES);
    assert_int_equal(total, sizeof saved);
    assert_int_equal(lines_close(reader, ORCPLAN_OK, NULL), ORCPLAN_OK);
}

static void gzip_is_read_whole_or_refused(void **state)
{
    (void)state;
    unsigned char packed[200];
    static char plain[] = "first\r\nsecond\r\n";
    z_stream stream = { .next_in = (unsigned char *)plain,
                        .avail_in = sizeof plain - 1,
                        .next_out = packed,
                        .avail_out = sizeof packed };
    assert_int_equal(deflateInit2(&stream, 6, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);

    const size_t size = stream.total_out;
    gives_the_clean_lines(
        &(void *){ &(struct text_case){ "", { (char *)packed, size }, "first\nsecond\n" } });
    for (size_t cut = 2; cut < size; cut++)
        assert_refused(memory_file(packed, cut), 100, "cut short");
    packed[size - 5] ^= 1; /* the checksum */
    assert_refused(memory_file(packed, size), 100, "damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failures_name_the_file_and_the_cause),
        cmocka_unit_test(a_line_end_may_straddle_two_reads),
        cmocka_unit_test(a_line_past_the_limit_is_refused_or_comes_in_pieces),
        cmocka_unit_test(gzip_is_read_whole_or_refused),
    };
    return RUN_ROWS(texts, gives_the_clean_lines) + cmocka_run_group_tests(tests, NULL, NULL);
}
