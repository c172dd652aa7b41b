#include "snapshot/blob_layout.h"
#include "snapshot/blobs.h"

/* A zero is left out, and reads back as zero. */
#define SET(message, field, value) \
    ((message)->field = (value), (message)->has_##field = (message)->field != 0)

static bool pack(const ProtobufCMessage *message, arena *keep, span *blob)
{
    uint8_t *bytes = arena_alloc(keep, protobuf_c_message_get_packed_size(message));
    if (bytes)
        *blob = (span){ (const char *)bytes, protobuf_c_message_pack(message, bytes) };
    return bytes != NULL;
}

bool pack_schema(const schema *tree, arena *scratch, arena *keep, span *blob)
{
    Stored__Schema message = STORED__SCHEMA__INIT;
    size_t name_bytes = 0;
    for (uint32_t id = 0; id < tree->type_count; id++)
        name_bytes += tree->types[id].name ? strlen(tree->types[id].name) + 1 : 0;
    char *names = arena_alloc(scratch, name_bytes);
    message.types = ARENA_NEW(scratch, uint32_t, (size_t)tree->type_count * NUMBERS_PER_TYPE);
    if (!names || !message.types)
        return false;
    message.has_names = true;
    message.names = (ProtobufCBinaryData){ name_bytes, (uint8_t *)names };
    for (uint32_t id = 0; id < tree->type_count; id++, message.n_types += NUMBERS_PER_TYPE) {
        const schema_type *type = &tree->types[id];
        const uint32_t numbers[NUMBERS_PER_TYPE] = { type->kind, type->end, type->length, type->precision,
                                                     type->scale };
        memcpy(message.types + message.n_types, numbers, sizeof numbers);
        if (type->name)
            names = stpcpy(names, type->name) + 1;
    }
    return pack(&message.base, keep, blob);
}

static void add_bound(Stored__Statistics *message, uint8_t kind, const statistic *bound)
{
    if (has_text_bounds(kind)) {
        message->bounds[message->n_bounds++] = (int64_t)bound->text.size;
        if (bound->text.size)
            memcpy(message->texts.data + message->texts.len, bound->text.data, bound->text.size);
        message->texts.len += bound->text.size;
    } else if (kind == STATISTICS_TIMESTAMP) {
        message->bounds[message->n_bounds++] = bound->time.ms;
        message->bounds[message->n_bounds++] = bound->time.nanos;
    } else if (has_bounds(kind)) {
        message->bounds[message->n_bounds++] = bound->integer; /* through the union, a double's bits */
    }
}

static uint32_t flags_of(const column_statistics *entry)
{
    return entry->kind | (entry->has_minimum ? FLAG_HAS_MINIMUM : 0U) |
           (entry->has_maximum ? FLAG_HAS_MAXIMUM : 0U) | (entry->may_have_null ? FLAG_MAY_HAVE_NULL : 0U) |
           (entry->minimum_is_bound ? FLAG_MINIMUM_IS_BOUND : 0U) |
           (entry->maximum_is_bound ? FLAG_MAXIMUM_IS_BOUND : 0U) | (entry->is_utc ? FLAG_IS_UTC : 0U);
}

static bool fill_statistics(const tail_facts *tail, arena *scratch, Stored__Statistics *message)
{
    const size_t stripes = tail->stripes_with_statistics, entries = stripes * tail->schema->column_count;
    size_t text_bytes = 0;
    for (size_t i = 0; i < entries; i++) {
        const column_statistics *entry = &tail->stripe_statistics[i];
        text_bytes += has_text_bounds(entry->kind) ? entry->minimum.text.size + entry->maximum.text.size : 0;
    }
    SET(message, stripes, (uint32_t)stripes);
    message->n_flags = message->n_values = entries;
    message->flags = ARENA_NEW(scratch, uint32_t, entries);
    message->values = ARENA_NEW(scratch, int64_t, entries);
    message->bounds = ARENA_NEW(scratch, int64_t, 4 * entries);
    message->has_texts = text_bytes > 0;
    message->texts.data = arena_alloc(scratch, text_bytes);
    if (!message->flags || !message->values || !message->bounds || !message->texts.data)
        return false;
    for (size_t i = 0; i < entries; i++) {
        const column_statistics *entry = &tail->stripe_statistics[i];
        message->flags[i] = flags_of(entry);
        message->values[i] = entry->values;
        add_bound(message, entry->kind, &entry->minimum);
        add_bound(message, entry->kind, &entry->maximum);
    }
    return true;
}

static bool fill_tail(const tail_facts *tail, arena *scratch, Stored__Tail *message)
{
    message->stripes = ARENA_NEW(scratch, int64_t, 2 * (size_t)tail->stripe_count);
    if (!message->stripes)
        return false;
    int64_t end = 0;
    for (uint32_t i = 0; i < tail->stripe_count; i++) {
        const stripe_facts *stripe = &tail->stripes[i];
        message->stripes[message->n_stripes++] = stripe->offset - end;
        message->stripes[message->n_stripes++] = stripe->length;
        end = stripe->offset + stripe->length;
    }
    SET(message, writer, tail->writer);
    SET(message, writer_version, tail->writer_version);
    SET(message, codec, tail->codec);
    SET(message, calendar, tail->calendar);
    SET(message, unstable_format, tail->is_unstable_format);
    SET(message, acid_index, tail->has_acid_index);
    SET(message, statistics_in_file, tail->has_stripe_statistics);
    SET(message, types_with_statistics, tail->types_with_statistics);
    SET(message, bookkeeping_bytes, tail->bookkeeping_bytes);
    SET(message, assumed_bytes, tail->schema->column_count ? 0 : tail->total_weight.leaf_bytes);
    message->leaf_bytes = (int64_t *)tail->leaf_bytes;
    message->n_leaf_bytes = tail->schema->column_count;
    message->container_values = (int64_t *)tail->container_values;
    message->n_container_values = tail->container_values ? tail->schema->column_count : 0;
    return true;
}

static bool fill_blocks(const file_facts *file, arena *scratch, Stored__File *message)
{
    size_t replicas = file->block_count;
    for (uint32_t i = 0; i < file->block_count; i++)
        replicas += file->blocks[i].host_count;
    message->blocks = ARENA_NEW(scratch, int64_t, file->block_count);
    message->replicas = ARENA_NEW(scratch, uint32_t, replicas);
    if (!message->blocks || !message->replicas)
        return false;
    for (uint32_t i = 0; i < file->block_count; i++) {
        const block_facts *block = &file->blocks[i];
        message->blocks[message->n_blocks++] = block->length;
        message->replicas[message->n_replicas++] = block->host_count;
        for (uint32_t j = 0; j < block->host_count; j++)
            message->replicas[message->n_replicas++] = block->hosts[j];
    }
    return true;
}

bool pack_file(const file_facts *file, const row_bounds *bounds, uint32_t schema_id, arena *scratch,
               arena *keep, span *blob)
{
    Stored__File message = STORED__FILE__INIT;
    Stored__Tail tail = STORED__TAIL__INIT;
    Stored__Statistics statistics = STORED__STATISTICS__INIT;
    SET(&message, placement, file->placement);
    SET(&message, one_block, file->is_one_block);
    SET(&message, tail_unreadable, file->tail_unreadable);
    message.logical_length = file->logical_length;
    message.has_logical_length = file->logical_length != file->length;
    int64_t ends[] = { bounds ? bounds->start : 0, bounds ? bounds->end : 0 };
    message.row_bounds = ends;
    message.n_row_bounds = bounds && bounds->is_known ? 2 : 0;
    if (file->block_count && !fill_blocks(file, scratch, &message))
        return false;
    if (file->tail) {
        message.tail = &tail;
        SET(&tail, schema_id, schema_id);
        if (!fill_tail(file->tail, scratch, &tail))
            return false;
    }
    if (file->tail && file->tail->stripe_statistics) {
        tail.statistics = &statistics;
        if (!fill_statistics(file->tail, scratch, &statistics))
            return false;
    }
    return pack(&message.base, keep, blob);
}
