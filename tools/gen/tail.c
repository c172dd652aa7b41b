#include "tail.h"

#include "base/util.h"
#include "columns.h"
#include "orc/tail.pb-c.h"

enum {
    WRITER_VERSION = 6, /* the newest that every Hive since 2.3 knows */
    ROW_INDEX_STRIDE = 10000,
    BYTES_PER_VALUE = 4,
    SMALLEST_STRIPE = 256,
};

/* What is being put together, all in the builder's scratch memory. */
typedef struct {
    arena *memory;
    size_t columns;
    column_range *totals;
    Orc__Footer footer;
    Orc__Metadata metadata;
} draft;

/* Statistics by type id: the root's, then each column's. NULL when memory runs out. */
static ProtobufCBinaryData *pack_statistics(draft *parts, const column_range *ranges, uint64_t rows)
{
    ProtobufCBinaryData *packed = ARENA_NEW(parts->memory, ProtobufCBinaryData, parts->columns + 1);
    uint8_t *out = arena_alloc(parts->memory, (parts->columns + 1) * COLUMN_MESSAGE_BYTES);
    if (!packed || !out)
        return NULL;
    Orc__ColumnStatistics root = ORC__COLUMN_STATISTICS__INIT;
    SET(root, values, rows);
    SET(root, has_null, false);
    packed[0] = (ProtobufCBinaryData){ orc__column_statistics__pack(&root, out), out };
    for (size_t i = 0; i < parts->columns; i++) {
        out += packed[i].len;
        packed[i + 1] = (ProtobufCBinaryData){ column_pack_statistics(i, &ranges[i], out), out };
    }
    return packed;
}

static bool add_types(draft *parts)
{
    const size_t columns = parts->columns;
    Orc__Type root = ORC__TYPE__INIT;
    SET(root, kind, 12); /* struct */
    root.n_children = root.n_field_names = columns;
    root.children = ARENA_NEW(parts->memory, uint32_t, columns);
    root.field_names = ARENA_NEW(parts->memory, ProtobufCBinaryData, columns);
    ProtobufCBinaryData *types = ARENA_NEW(parts->memory, ProtobufCBinaryData, columns + 1);
    uint8_t *out = arena_alloc(parts->memory, (columns + 1) * (2 * COLUMN_NAME_BYTES + COLUMN_MESSAGE_BYTES));
    if (!root.children || !root.field_names || !types || !out)
        return false;
    for (size_t i = 0; i < columns; i++) {
        root.children[i] = (uint32_t)i + 1;
        root.field_names[i] = (ProtobufCBinaryData){ column_name(i, (char *)out), out };
        out += root.field_names[i].len;
        types[i + 1] = (ProtobufCBinaryData){ column_pack_type(i, out), out };
        out += types[i + 1].len;
    }
    types[0] = (ProtobufCBinaryData){ orc__type__pack(&root, out), out };
    parts->footer.types = types;
    parts->footer.n_types = columns + 1;
    return true;
}

static bool add_stripe(draft *parts, stripe_position at, uint64_t length, uint64_t *random)
{
    Orc__Stripe *stripe = ARENA_NEW(parts->memory, Orc__Stripe, 1);
    Orc__StripeStatistics *statistics = ARENA_NEW(parts->memory, Orc__StripeStatistics, 1);
    column_range *ranges = ARENA_NEW(parts->memory, column_range, parts->columns);
    if (!stripe || !statistics || !ranges)
        return false;
    const uint64_t rows = length / (parts->columns * BYTES_PER_VALUE) + 1;
    at.rows = (int64_t)rows;
    orc__stripe__init(stripe);
    SET(*stripe, offset, parts->footer.content_length);
    SET(*stripe, index_length, MIN(length / 4, (rows / ROW_INDEX_STRIDE + 1) * parts->columns * 24));
    SET(*stripe, footer_length, MIN(length / 4, 40 + parts->columns * 12));
    SET(*stripe, data_length, length - stripe->index_length - stripe->footer_length);
    SET(*stripe, rows, rows);
    parts->footer.stripes[parts->footer.n_stripes++] = stripe;
    parts->footer.content_length += length;
    parts->footer.rows += rows;

    for (size_t i = 0; i < parts->columns; i++) {
        ranges[i] = column_draw(i, &at, random);
        column_merge(&parts->totals[i], &ranges[i]);
    }
    orc__stripe_statistics__init(statistics);
    statistics->n_columns = parts->columns + 1;
    statistics->columns = pack_statistics(parts, ranges, rows);
    parts->metadata.stripes[parts->metadata.n_stripes++] = statistics;
    return statistics->columns != NULL;
}

static bool add_stripes(draft *parts, const recipe *wanted, file_id file)
{
    uint64_t random = file_seed(file);
    const int64_t size = file_draw_size(file, &random);
    int64_t stripes = wanted->stripes ? wanted->stripes : (size - 1) / wanted->stripe_size + 1;
    stripes = MIN(stripes, MIN(size / SMALLEST_STRIPE, MAX_STRIPES));
    parts->footer.stripes = ARENA_NEW(parts->memory, Orc__Stripe *, (size_t)stripes);
    parts->metadata.stripes = ARENA_NEW(parts->memory, Orc__StripeStatistics *, (size_t)stripes);
    if (!parts->footer.stripes || !parts->metadata.stripes)
        return false;
    for (int64_t i = 0; i < stripes; i++) {
        const int64_t length = size * (i + 1) / stripes - size * i / stripes;
        if (!add_stripe(parts, (stripe_position){ file, i, stripes, 0 }, (uint64_t)length, &random))
            return false;
    }
    return true;
}

/* Appends a message to the tail, and sets `*stored` to the bytes that it takes there. */
static bool append(tail_builder *builder, codec_kind codec, const ProtobufCMessage *message, uint64_t *stored)
{
    const size_t start = builder->tail.count, size = protobuf_c_message_get_packed_size(message);
    uint8_t *packed = arena_alloc(&builder->scratch, size);
    if (!packed)
        return false;
    protobuf_c_message_pack(message, packed);
    if (!compress_section(&builder->codecs, codec, packed, size, &builder->tail))
        return false;
    *stored = builder->tail.count - start;
    return true;
}

static bool append_sections(tail_builder *builder, codec_kind codec, const draft *parts)
{
    Orc__PostScript postscript = ORC__POST_SCRIPT__INIT;
    SET(postscript, compression, codec);
    SET(postscript, compression_block_size, COMPRESSION_BLOCK_BYTES);
    SET(postscript, writer_version, WRITER_VERSION);
    SET(postscript, magic, ((ProtobufCBinaryData){ ORC_MAGIC_BYTES, (uint8_t *)ORC_MAGIC }));
    postscript.version = (uint32_t[]){ 0, 12 };
    postscript.n_version = 2;
    postscript.has_metadata_length = postscript.has_footer_length = true;
    uint64_t postscript_length;
    return append(builder, codec, &parts->metadata.base, &postscript.metadata_length) &&
           append(builder, codec, &parts->footer.base, &postscript.footer_length) &&
           append(builder, CODEC_NONE, &postscript.base, &postscript_length) &&
           ARRAY_PUSH(&builder->tail, (uint8_t)postscript_length);
}

bool tail_build(tail_builder *builder, const recipe *wanted, file_id file)
{
    arena_reset(&builder->scratch);
    builder->tail.count = 0;
    draft parts = { &builder->scratch, (size_t)file.table->columns, NULL, ORC__FOOTER__INIT,
                    ORC__METADATA__INIT };
    SET(parts.footer, header_length, ORC_MAGIC_BYTES);
    SET(parts.footer, content_length, ORC_MAGIC_BYTES);
    SET(parts.footer, rows, 0);
    SET(parts.footer, row_index_stride, ROW_INDEX_STRIDE);
    parts.totals = ARENA_NEW(parts.memory, column_range, parts.columns);
    if (!parts.totals || !add_types(&parts) || !add_stripes(&parts, wanted, file))
        return false;
    parts.footer.n_statistics = parts.columns + 1;
    parts.footer.statistics = pack_statistics(&parts, parts.totals, parts.footer.rows);
    builder->offset = (int64_t)parts.footer.content_length;
    return parts.footer.statistics && append_sections(builder, (codec_kind)wanted->codec, &parts);
}

void tail_builder_free(tail_builder *builder)
{
    ARRAY_FREE(&builder->tail);
    compressor_free(&builder->codecs);
    arena_free(&builder->scratch);
}
