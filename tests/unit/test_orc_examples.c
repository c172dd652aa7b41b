/* The ORC project's own sample files, against what its Java reader reports for each. */
#include <stdio.h>
#include <yajl/yajl_tree.h>

#include "base/lines.h"
#include "orc/decoder.h"
#include "unit.h"

#define EXAMPLES SHARED_DIR "/orc-examples/"

typedef struct {
    const char *name;
    yajl_val expected;
} example;

static span read_whole(const char *name, arena *memory)
{
    FILE *file = fopen(arena_printf(memory, EXAMPLES "%s", name), "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    const size_t size = (size_t)ftell(file);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    char *bytes = arena_alloc(memory, size);
    assert_int_equal(fread(bytes, 1, size, file), size);
    fclose(file);
    return (span){ bytes, size };
}

/* Starts from the shortest read allowed, and gives the decoder exactly what it asks for. */
static orcplan_status decode(orc_decoder *decoder, span file, tail_output *output, orcplan_error *error)
{
    tail_input input = { .file_length = (int64_t)file.size };
    size_t size = file.size < ORC_MIN_READ_BYTES ? file.size : ORC_MIN_READ_BYTES;
    for (int reads = 0; reads < 3; reads++) {
        input.bytes = (span){ arena_copy(decoder->keep, file.data + file.size - size, size), size };
        TRY(orc_decode(decoder, &input, output, error));
        if (output->tail)
            return ORCPLAN_OK;
        if (output->needs_header)
            input.starts_with_magic = span_starts_with(file, ORC_MAGIC);
        else
            size = output->needed_bytes;
    }
    return FAIL(error, ORCPLAN_EIO, "the decoder keeps asking for more");
}

static yajl_val field(yajl_val object, const char *name)
{
    return yajl_tree_get(object, (const char *[]){ name, NULL }, yajl_t_any);
}

static void check_stripes(const tail_facts *tail, yajl_val expected)
{
    assert_int_equal(tail->stripe_count, expected->u.array.len);
    for (size_t i = 0; i < tail->stripe_count; i++) {
        const yajl_val *stripe = expected->u.array.values[i]->u.array.values;
        assert_int_equal(tail->stripes[i].offset, YAJL_GET_INTEGER(stripe[0]));
        assert_int_equal(tail->stripes[i].length, YAJL_GET_INTEGER(stripe[1]));
        assert_int_equal(tail->description->stripes[i].rows, YAJL_GET_INTEGER(stripe[2]));
    }
}

static bool wants_every_column(const void *context, const schema *tree, uint32_t column)
{
    (void)context;
    return column < tree->column_count;
}

static void check_tail(span file, yajl_val expected, arena *memory)
{
    const tail_detail everything = { .column_weights = true,
                                     .description = true,
                                     .describe_stripes = true,
                                     .wants_statistics = wants_every_column };
    orc_decoder decoder = { .detail = &everything, .keep = memory };
    tail_output output;
    orcplan_error error;
    const orcplan_status status = decode(&decoder, file, &output, &error);
    orc_decoder_free(&decoder);
    if (field(expected, "refused") ||
        (!ORCPLAN_WITH_LZO && strcmp(field(expected, "compression")->u.string, "LZO") == 0)) {
        assert_int_equal(status, ORCPLAN_ECORRUPT);
        assert_string_equal(output.problem, "unsupported");
        return;
    }
    assert_ok(status, error);
    assert_string_equal(codec_name(output.tail->codec), field(expected, "compression")->u.string);
    assert_int_equal(output.tail->rows, YAJL_GET_INTEGER(field(expected, "rows")));
    check_stripes(output.tail, field(expected, "stripes"));
}

static void matches_java(void **state)
{
    const example *sample = *state;
    arena memory = { 0 };
    const span file = read_whole(sample->name, &memory);
    if (file.size) /* an empty file has no tail, and never reaches the decoder */
        check_tail(file, sample->expected, &memory);
    else
        assert_int_equal(field(sample->expected, "stripes")->u.array.len, 0);
    arena_free(&memory);
}

int main(void)
{
    arena memory = { 0 };
    span text;
    orcplan_error error;
    if (lines_read_all(EXAMPLES "expected.json", 1 << 20, &memory, &text, &error) != ORCPLAN_OK) {
        printf("skipped: %s\n", error.message);
        return EXIT_SKIPPED;
    }
    yajl_val all = yajl_tree_parse(text.data, NULL, 0);
    assert_true(YAJL_IS_OBJECT(all) && all->u.object.len > 0);
    const size_t count = all->u.object.len;
    example *samples = ARENA_NEW(&memory, example, count);
    struct CMUnitTest *tests = ARENA_NEW(&memory, struct CMUnitTest, count);
    for (size_t i = 0; i < count; i++) {
        samples[i] = (example){ all->u.object.keys[i], all->u.object.values[i] };
        tests[i] = (struct CMUnitTest){ .name = samples[i].name,
                                        .test_func = matches_java,
                                        .initial_state = &samples[i] };
    }
    const int failed = _cmocka_run_group_tests("examples", tests, count, NULL, NULL);
    yajl_tree_free(all);
    arena_free(&memory);
    return failed;
}
