#include "orc/codec.h"

#include <brotli/decode.h>
#include <libdeflate.h>
#include <lz4.h>
#include <snappy-c.h>
#include <zstd.h>
#if ORCPLAN_WITH_LZO
#include <lzo/lzo1x.h>
#endif

#include "orc/limits.h"

enum { CHUNK_HEADER_BYTES = 3 };

bool codec_is_built_in(codec_kind codec)
{
    return codec != CODEC_LZO || ORCPLAN_WITH_LZO;
}

static orcplan_status verdict(bool decoded)
{
    return decoded ? ORCPLAN_OK : ORCPLAN_ECORRUPT;
}

static orcplan_status inflate_brotli(span chunk, char *out, size_t *size)
{
    BrotliDecoderState *decoder = BrotliDecoderCreateInstance(NULL, NULL, NULL);
    if (!decoder)
        return ORCPLAN_ENOMEM;
    const uint8_t *from = (const uint8_t *)chunk.data;
    uint8_t *to = (uint8_t *)out;
    size_t room = *size;
    const BrotliDecoderResult result =
        BrotliDecoderDecompressStream(decoder, &chunk.size, &from, &room, &to, size);
    const BrotliDecoderErrorCode code = BrotliDecoderGetErrorCode(decoder);
    BrotliDecoderDestroyInstance(decoder);
    if (code <= BROTLI_DECODER_ERROR_ALLOC_CONTEXT_MODES &&
        code >= BROTLI_DECODER_ERROR_ALLOC_BLOCK_TYPE_TREES)
        return ORCPLAN_ENOMEM;
    return verdict(result == BROTLI_DECODER_RESULT_SUCCESS);
}

/* `*size` is the room at `out`, and then what was written there. */
static orcplan_status inflate_chunk(inflater *state, codec_kind codec, span chunk, char *out, size_t *size)
{
    switch (codec) {
    case CODEC_ZLIB:
        if (!state->deflate)
            state->deflate = libdeflate_alloc_decompressor();
        if (!state->deflate)
            return ORCPLAN_ENOMEM;
        return verdict(libdeflate_deflate_decompress(state->deflate, chunk.data, chunk.size, out, *size,
                                                     size) == LIBDEFLATE_SUCCESS);
    case CODEC_ZSTD:
        if (!state->zstd)
            state->zstd = ZSTD_createDCtx();
        if (!state->zstd)
            return ORCPLAN_ENOMEM;
        *size = ZSTD_decompressDCtx(state->zstd, out, *size, chunk.data, chunk.size);
        return verdict(!ZSTD_isError(*size));
    case CODEC_SNAPPY:
        return verdict(snappy_uncompress(chunk.data, chunk.size, out, size) == SNAPPY_OK);
    case CODEC_LZ4: {
        const int written = LZ4_decompress_safe(chunk.data, out, (int)chunk.size, (int)*size);
        *size = (size_t)written;
        return verdict(written >= 0);
    }
#if ORCPLAN_WITH_LZO
    case CODEC_LZO: {
        lzo_uint written = *size;
        const int result = lzo1x_decompress_safe((const unsigned char *)chunk.data, chunk.size,
                                                 (unsigned char *)out, &written, NULL);
        *size = written;
        return verdict(result == LZO_E_OK);
    }
#endif
    case CODEC_BROTLI:
        return inflate_brotli(chunk, out, size);
    default:
        return ORCPLAN_ECORRUPT;
    }
}

static bool take_chunk(span *stored, span *chunk, bool *is_compressed)
{
    if (stored->size < CHUNK_HEADER_BYTES)
        return false;
    const unsigned char *header = (const unsigned char *)stored->data;
    *is_compressed = (header[0] & 1) == 0;
    *chunk = (span){ stored->data + CHUNK_HEADER_BYTES,
                     (size_t)(header[0] | header[1] << 8 | header[2] << 16) >> 1 };
    if (chunk->size > stored->size - CHUNK_HEADER_BYTES)
        return false;
    *stored = span_skip(*stored, CHUNK_HEADER_BYTES + chunk->size);
    return true;
}

orcplan_status inflate_section(inflater *state, codec_kind codec, size_t block_size, span stored, span *out,
                               orcplan_error *error)
{
    *out = stored;
    if (codec == CODEC_NONE || stored.size == 0)
        return ORCPLAN_OK;
    size_t total = 0;
    while (stored.size) {
        span chunk;
        bool is_compressed;
        if (!take_chunk(&stored, &chunk, &is_compressed) || chunk.size > block_size)
            return FAIL(error, ORCPLAN_ECORRUPT, "has a %s chunk of impossible length", codec_name(codec));
        if (!ARRAY_RESERVE(&state->output, total + block_size) || !state->output.items)
            return FAIL_NO_MEMORY(error);
        size_t size = is_compressed ? block_size : chunk.size;
        orcplan_status status = ORCPLAN_OK;
        if (is_compressed)
            status = inflate_chunk(state, codec, chunk, state->output.items + total, &size);
        else
            memcpy(state->output.items + total, chunk.data, size);
        if (status == ORCPLAN_ENOMEM)
            return FAIL_NO_MEMORY(error);
        if (status != ORCPLAN_OK)
            return FAIL(error, status, "has a %s chunk that is damaged or inflates past the block size",
                        codec_name(codec));
        total += size;
        if (total > ORC_MAX_INFLATED_BYTES)
            return FAIL(error, ORCPLAN_ECORRUPT, "inflates past the limit of %d MiB",
                        ORC_MAX_INFLATED_BYTES >> 20);
    }
    *out = (span){ state->output.items, total };
    return ORCPLAN_OK;
}

void inflater_free(inflater *state)
{
    libdeflate_free_decompressor(state->deflate);
    ZSTD_freeDCtx(state->zstd);
    ARRAY_FREE(&state->output);
}
