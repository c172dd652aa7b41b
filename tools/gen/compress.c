#include "compress.h"

#include <brotli/encode.h>
#include <libdeflate.h>
#include <lz4.h>
#include <snappy-c.h>
#include <zstd.h>
#if ORCPLAN_WITH_LZO
#include <lzo/lzo1x.h>
#endif

#include "base/util.h"

enum { CHUNK_HEADER_BYTES = 3, FASTEST = 1 };

/* The bytes written, or 0 if memory ran out: `room` is past every codec's worst case. */
static size_t compress_chunk(compressor *state, codec_kind codec, const uint8_t *data, size_t size,
                             uint8_t *out, size_t room)
{
    switch (codec) {
    case CODEC_ZLIB:
        if (!state->deflate && !(state->deflate = libdeflate_alloc_compressor(FASTEST)))
            return 0;
        return libdeflate_deflate_compress(state->deflate, data, size, out, room);
    case CODEC_ZSTD:
        if (!state->zstd && !(state->zstd = ZSTD_createCCtx()))
            return 0;
        room = ZSTD_compressCCtx(state->zstd, out, room, data, size, FASTEST);
        return ZSTD_isError(room) ? 0 : room;
    case CODEC_SNAPPY:
        return snappy_compress((const char *)data, size, (char *)out, &room) == SNAPPY_OK ? room : 0;
    case CODEC_LZ4:
        return (size_t)LZ4_compress_default((const char *)data, (char *)out, (int)size, (int)room);
#if ORCPLAN_WITH_LZO
    case CODEC_LZO: {
        if (!state->lzo && !(state->lzo = malloc(LZO1X_1_MEM_COMPRESS)))
            return 0;
        lzo_uint written = room;
        return lzo1x_1_compress(data, size, out, &written, state->lzo) == LZO_E_OK ? written : 0;
    }
#endif
    case CODEC_BROTLI:
        return BrotliEncoderCompress(FASTEST, 18, BROTLI_MODE_GENERIC, size, data, &room, out) ? room : 0;
    default:
        return 0;
    }
}

bool compress_section(compressor *state, codec_kind codec, const uint8_t *data, size_t size, byte_buffer *out)
{
    for (size_t done = 0, chunk; done < size; done += chunk) {
        chunk = MIN(size - done, COMPRESSION_BLOCK_BYTES);
        const size_t room = 2 * chunk + 1024;
        if (!ARRAY_RESERVE(out, out->count + CHUNK_HEADER_BYTES + room))
            return false;
        if (codec == CODEC_NONE) {
            memcpy(out->items + out->count, data + done, chunk);
            out->count += chunk;
            continue;
        }
        uint8_t *header = out->items + out->count, *body = header + CHUNK_HEADER_BYTES;
        size_t written = compress_chunk(state, codec, data + done, chunk, body, room);
        if (!written)
            return false;
        const bool is_stored = written >= chunk;
        if (is_stored)
            memcpy(body, data + done, written = chunk);
        for (int i = 0; i < CHUNK_HEADER_BYTES; i++)
            header[i] = (uint8_t)((2 * written + is_stored) >> 8 * i);
        out->count += CHUNK_HEADER_BYTES + written;
    }
    return true;
}

void compressor_free(compressor *state)
{
    libdeflate_free_compressor(state->deflate);
    ZSTD_freeCCtx(state->zstd);
    free(state->lzo);
}
