/* A byte of options, then the end of an ORC file in any codec, or a bare footer. */
#include "base/util.h"
#include "fuzz.h"
#include "orc/decoder.h"

enum { WEIGHTS = 1, DESCRIPTION = 2, STATISTICS = 4, WHOLE_FILE = 8, BARE_FOOTER = 16 };

static bool wants_every_column(const void *context, const schema *tree, uint32_t column)
{
    (void)context;
    REQUIRE(column < tree->column_count);
    return true;
}

static void check_facts(const tail_facts *tail, int64_t file_length, arena *memory)
{
    int64_t end = 0;
    for (uint32_t i = 0; i < tail->stripe_count; i++) {
        REQUIRE(tail->stripes[i].offset >= end && tail->stripes[i].length >= 0);
        end = tail->stripes[i].offset + tail->stripes[i].length;
    }
    REQUIRE(end < file_length && tail->rows >= 0 && tail->codec < CODEC_COUNT);
    const schema *tree = tail->schema;
    REQUIRE(tree->types[0].end == tree->type_count && schema_type_text(tree, 0, memory));
    int64_t weight = 0;
    for (uint32_t column = 0; tail->leaf_bytes && column < tree->column_count; column++)
        weight += tail->leaf_bytes[column];
    REQUIRE(!tail->leaf_bytes || weight == tail->total_weight.leaf_bytes);
}

/* With a postscript that always fits, a mutation that changes the footer's length still gets inside it. */
static span add_postscript(span footer, arena *memory)
{
    Orc__PostScript postscript = ORC__POST_SCRIPT__INIT;
    postscript.has_footer_length = postscript.has_magic = true;
    postscript.footer_length = footer.size;
    postscript.magic = (ProtobufCBinaryData){ ORC_MAGIC_BYTES, (uint8_t *)ORC_MAGIC };
    const size_t size = orc__post_script__get_packed_size(&postscript);
    char *tail = arena_alloc(memory, footer.size + size + 1);
    REQUIRE(tail);
    orc__post_script__pack(&postscript, mempcpy(tail, footer.data, footer.size));
    tail[footer.size + size] = (char)size;
    return (span){ tail, footer.size + size + 1 };
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span bytes = { (const char *)data, size };
    const unsigned options = fuzz_choice(&bytes);
    if (bytes.size == 0)
        return 0;
    arena memory = { 0 };
    if (options & BARE_FOOTER)
        bytes = add_postscript(bytes, &memory);
    const tail_detail detail = { .column_weights = options & WEIGHTS,
                                 .description = options & DESCRIPTION,
                                 .describe_stripes = (options & DESCRIPTION) && (options & STATISTICS),
                                 .wants_statistics = options & STATISTICS ? wants_every_column : NULL };
    const tail_input input = { .bytes = bytes,
                               .file_length = options & WHOLE_FILE ? (int64_t)bytes.size : INT64_MAX,
                               .starts_with_magic = !(options & WHOLE_FILE) };
    orc_decoder decoder = { .detail = &detail, .keep = &memory };
    /* The second pass meets the first one's cached schema and used buffers, and must agree with it. */
    bool accepted[2];
    for (size_t pass = 0; pass < COUNT_OF(accepted); pass++) {
        tail_output output;
        orcplan_error error = { "" };
        accepted[pass] = fuzz_accepted(orc_decode(&decoder, &input, &output, &error), &error);
        if (accepted[pass] && output.tail)
            check_facts(output.tail, input.file_length, &memory);
        else
            REQUIRE(accepted[pass] ? output.needed_bytes > bytes.size : output.problem != NULL);
    }
    REQUIRE(accepted[0] == accepted[1]);
    orc_decoder_free(&decoder);
    arena_free(&memory);
    return 0;
}
