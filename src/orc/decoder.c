#include "orc/decoder.h"

#include <inttypes.h>

#include "base/util.h"
#include "orc/describe.h"
#include "orc/limits.h"
#include "orc/weights.h"

enum { DEFAULT_BLOCK_SIZE = 256 * 1024, MAX_BLOCK_SIZE = (1 << 23) - 1 };

static bool is_known_version(const Orc__PostScript *postscript)
{
    if (postscript->n_version < 2)
        return postscript->n_version == 0;
    const uint32_t major = postscript->version[0], minor = postscript->version[1];
    return (major == 0 && (minor == 11 || minor == 12)) || (major == 1 && minor == 9999);
}

static orcplan_status check_support(const Orc__PostScript *postscript, orcplan_error *error)
{
    if (!is_known_version(postscript))
        return FAIL(error, ORCPLAN_ECORRUPT, "its ORC format version, %u.%u, is unknown",
                    postscript->version[0], postscript->n_version > 1 ? postscript->version[1] : 0);
    if (postscript->compression >= CODEC_COUNT)
        return FAIL(error, ORCPLAN_ECORRUPT, "its codec, number %u, is unknown", postscript->compression);
    if (!codec_is_built_in((codec_kind)postscript->compression))
        return FAIL(error, ORCPLAN_ECORRUPT, NO_LZO_MESSAGE);
    return ORCPLAN_OK;
}

/* Adds `length` to `*total` if the sum stays within `limit`. */
static bool add_within(uint64_t *total, uint64_t length, uint64_t limit)
{
    return !__builtin_add_overflow(*total, length, total) && *total <= limit;
}

static bool wants_metadata(const tail_detail *detail)
{
    return detail->wants_statistics || detail->describe_stripes;
}

static orcplan_status read_postscript(orc_decoder *decoder, const tail_input *input, tail_messages *messages,
                                      tail_output *output, orcplan_error *error)
{
    const span bytes = input->bytes;
    const size_t size = (unsigned char)bytes.data[bytes.size - 1];
    if (size <= ORC_MAGIC_BYTES || size >= bytes.size)
        return FAIL(error, ORCPLAN_ECORRUPT, "its last byte is not the length of a postscript");
    Orc__PostScript *postscript = unpack(&decoder->scratch, &orc__post_script__descriptor,
                                         (span){ bytes.data + bytes.size - 1 - size, size });
    if (!postscript)
        return unpack_failure(&decoder->scratch, "the postscript", error);
    if (check_support(postscript, error) != ORCPLAN_OK) {
        output->problem = "unsupported";
        return ORCPLAN_ECORRUPT;
    }
    if (!postscript->has_compression_block_size)
        postscript->compression_block_size = DEFAULT_BLOCK_SIZE;
    if (postscript->compression != CODEC_NONE && postscript->compression_block_size - 1 >= MAX_BLOCK_SIZE)
        return FAIL(error, ORCPLAN_ECORRUPT, "its compression block size, %" PRIu64 ", is impossible",
                    postscript->compression_block_size);

    uint64_t length = size + 1;
    const uint64_t room = (uint64_t)input->file_length;
    if (!add_within(&length, postscript->footer_length, room) ||
        !add_within(&length, postscript->metadata_length, room) ||
        !add_within(&length, postscript->encrypted_statistics_length, room))
        return FAIL(error, ORCPLAN_ECORRUPT, "the postscript claims a tail longer than the file");
    const uint64_t needed = size + 1 + postscript->footer_length +
                            (wants_metadata(decoder->detail) ? postscript->metadata_length : 0);
    if (needed > ORC_MAX_TAIL_BYTES)
        return FAIL(error, ORCPLAN_ECORRUPT, "its tail of %" PRIu64 " bytes is past the limit of %d MiB",
                    needed, ORC_MAX_TAIL_BYTES >> 20);
    *messages = (tail_messages){ postscript, &decoder->footer, &decoder->metadata, length };
    output->needed_bytes = needed;
    return ORCPLAN_OK;
}

static orcplan_status inflate_named(inflater *state, const Orc__PostScript *postscript, span stored,
                                    const char *subject, span *plain, orcplan_error *error)
{
    const orcplan_status status = inflate_section(state, (codec_kind)postscript->compression,
                                                  postscript->compression_block_size, stored, plain, error);
    if (status == ORCPLAN_ECORRUPT)
        error_prefix(error, "%s ", subject);
    return status;
}

/* `end` is where the postscript starts. */
static orcplan_status read_sections(orc_decoder *decoder, const char *end, const Orc__PostScript *postscript,
                                    orcplan_error *error)
{
    const span footer = { end - postscript->footer_length, postscript->footer_length };
    span plain;
    TRY(inflate_named(&decoder->footer_inflater, postscript, footer, "the footer", &plain, error));
    TRY(unpack_footer(plain, &decoder->footer, &decoder->scratch, error));
    if (!wants_metadata(decoder->detail))
        return ORCPLAN_OK;
    const span metadata = { footer.data - postscript->metadata_length, postscript->metadata_length };
    TRY(inflate_named(&decoder->metadata_inflater, postscript, metadata, METADATA_NAME, &plain, error));
    return list_statistics(plain, decoder->footer.stripes.count, &decoder->metadata.stripes, error);
}

static orcplan_status read_stripes(const footer_parts *footer, int64_t file_length, arena *keep,
                                   tail_facts *tail, orcplan_error *error)
{
    stripe_facts *stripes = arena_alloc(keep, footer->stripes.count * sizeof *stripes);
    if (!stripes)
        return FAIL_NO_MEMORY(error);
    uint64_t end = 0;
    for (size_t i = 0; i < footer->stripes.count; i++) {
        const stripe_record *stripe = &footer->stripes.items[i];
        if (stripe->offset < end)
            return FAIL(error, ORCPLAN_ECORRUPT, "stripe %zu starts before the one before it ends", i);
        end = stripe->offset;
        const uint64_t limit = (uint64_t)file_length - 1; /* the last byte is always the tail's */
        if (!add_within(&end, stripe->index_length, limit) || !add_within(&end, stripe->data_length, limit) ||
            !add_within(&end, stripe->footer_length, limit))
            return FAIL(error, ORCPLAN_ECORRUPT, "stripe %zu lies outside the file", i);
        stripes[i] = (stripe_facts){ (int64_t)stripe->offset, (int64_t)(end - stripe->offset) };
    }
    tail->stripes = stripes;
    tail->stripe_count = (uint32_t)footer->stripes.count;
    return ORCPLAN_OK;
}

static bool has_user_metadata(const Orc__Footer *footer, const char *name)
{
    for (size_t i = 0; i < footer->n_user_metadata; i++)
        if (span_is(span_of_bytes(footer->user_metadata[i]->name), name))
            return true;
    return false;
}

static orcplan_status read_facts(orc_decoder *decoder, const tail_messages *messages, int64_t file_length,
                                 tail_facts *tail, orcplan_error *error)
{
    const footer_parts *parts = messages->footer;
    const Orc__Footer *footer = parts->message;
    const tail_detail *detail = decoder->detail;
    *tail = (tail_facts){
        .writer = footer->writer,
        .writer_version = messages->postscript->writer_version,
        .codec = (uint8_t)messages->postscript->compression,
        .calendar = (uint8_t)(footer->calendar <= 2 ? footer->calendar : 0),
        .is_unstable_format = messages->postscript->n_version && messages->postscript->version[0] == 1,
        .has_acid_index = has_user_metadata(footer, "hive.acid.key.index"),
        .has_stripe_statistics = messages->postscript->metadata_length > 0,
        .rows = (int64_t)MIN(footer->rows, INT64_MAX),
    };
    const span types = { parts->types.items, parts->types.count };
    TRY(schema_of_types(&decoder->schemas, types, &decoder->scratch, decoder->keep, &tail->schema, error));
    if (!choose_columns(&decoder->choice, detail, tail->schema, decoder->keep))
        return FAIL_NO_MEMORY(error);
    tail->types_with_statistics = (uint32_t)MIN(parts->statistics.count, tail->schema->type_count);
    TRY(read_stripes(parts, file_length, decoder->keep, tail, error));
    TRY(weigh_columns(&parts->statistics, &decoder->choice, detail->column_weights, decoder->keep, tail,
                      error));
    if (detail->wants_statistics)
        TRY(read_stripe_statistics(&decoder->metadata, &decoder->choice, &decoder->scratch, decoder->keep,
                                   tail, error));
    return detail->description ? describe_tail(messages, &decoder->scratch, decoder->keep, tail, error)
                               : ORCPLAN_OK;
}

static orcplan_status decode_tail(orc_decoder *decoder, const tail_input *input, tail_output *output,
                                  orcplan_error *error)
{
    tail_messages messages;
    TRY(read_postscript(decoder, input, &messages, output, error));
    if (output->needed_bytes > input->bytes.size)
        return ORCPLAN_OK;
    const char *last = input->bytes.data + input->bytes.size - 1;
    TRY(read_sections(decoder, last - (unsigned char)*last, messages.postscript, error));

    tail_facts *tail = arena_alloc(decoder->keep, sizeof *tail);
    if (!tail)
        return FAIL_NO_MEMORY(error);
    TRY(read_facts(decoder, &messages, input->file_length, tail, error));
    output->tail = tail;
    return ORCPLAN_OK;
}

orcplan_status orc_decode(orc_decoder *decoder, const tail_input *input, tail_output *output,
                          orcplan_error *error)
{
    *output = (tail_output){ .problem = "corrupt" };
    unpacker_reset(&decoder->scratch);
    const span bytes = input->bytes;
    if (bytes.size > ORC_MAGIC_BYTES && span_ends_with((span){ bytes.data, bytes.size - 1 }, ORC_MAGIC))
        return decode_tail(decoder, input, output, error);

    const bool is_whole_file = (int64_t)bytes.size == input->file_length;
    if (!is_whole_file && !input->starts_with_magic) {
        output->needs_header = true;
        return ORCPLAN_OK;
    }
    if (is_whole_file && !span_starts_with(bytes, ORC_MAGIC)) {
        output->problem = "not_orc";
        return FAIL(error, ORCPLAN_ECORRUPT, "%s", NOT_ORC_MESSAGE);
    }
    const orcplan_status status = decode_tail(decoder, input, output, error);
    if (status != ORCPLAN_ECORRUPT)
        return status;
    output->problem = "truncated";
    return FAIL(error, status,
                "it starts as an ORC file but does not end as one: it is truncated or still being written");
}

void orc_decoder_free(orc_decoder *decoder)
{
    inflater_free(&decoder->footer_inflater);
    inflater_free(&decoder->metadata_inflater);
    unpacker_free(&decoder->scratch);
    footer_parts_free(&decoder->footer);
    ARRAY_FREE(&decoder->metadata.stripes);
    ARRAY_FREE(&decoder->metadata.columns);
    column_choice_free(&decoder->choice);
    schema_cache_free(&decoder->schemas);
}
