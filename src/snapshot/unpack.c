/* Checks all that the planners take for granted, since anyone may have written the blob. */
#include "snapshot/blob_layout.h"
#include "snapshot/blobs.h"

#define REQUIRE(condition) TRY((condition) ? ORCPLAN_OK : FAIL(reader->error, ORCPLAN_ECORRUPT, "bad facts"))
#define REQUIRE_MEMORY(pointer) TRY((pointer) ? ORCPLAN_OK : FAIL_NO_MEMORY(reader->error))

/* As for a tail read from a file: sums of weights stay far from overflow. */
static const int64_t MAX_WEIGHT = (int64_t)1 << 56;

static bool has_right_children(type_kind kind, uint32_t children)
{
    return kind == TYPE_STRUCT  ? true
           : kind == TYPE_UNION ? children > 0
                                : children == (kind == TYPE_MAP ? 2U : kind == TYPE_ARRAY);
}

/* Checks the subtree at `id`, which must end by `limit`, and takes its fields' names from `names`. */
static bool name_subtree(schema_type *types, uint32_t id, uint32_t limit, int depth, span *names)
{
    const schema_type *type = &types[id];
    if (depth > SCHEMA_MAX_DEPTH || type->end <= id || type->end > limit)
        return false;
    uint32_t children = 0;
    for (uint32_t child = id + 1; child < type->end; child = types[child].end, children++) {
        if (type->kind == TYPE_STRUCT) {
            const size_t size = strnlen(names->data, names->size);
            if (size == names->size)
                return false;
            types[child].name = names->data;
            *names = span_skip(*names, size + 1);
        }
        if (!name_subtree(types, child, type->end, depth + 1, names))
            return false;
    }
    return has_right_children(type->kind, children);
}

orcplan_status unpack_schema(blob_reader *reader, span blob)
{
    unpacker_reset(&reader->scratch);
    const Stored__Schema *message = unpack(&reader->scratch, &stored__schema__descriptor, blob);
    if (!message)
        return unpack_failure(&reader->scratch, "a blob", reader->error);
    const size_t count = message->n_types / NUMBERS_PER_TYPE;
    REQUIRE(count > 0 && count <= SCHEMA_MAX_TYPES && message->n_types % NUMBERS_PER_TYPE == 0);
    schema *tree = ARENA_NEW(reader->keep, schema, 1);
    schema_type *types = ARENA_NEW(reader->keep, schema_type, count);
    span names = { arena_copy(reader->keep, message->names.data, message->names.len), message->names.len };
    REQUIRE_MEMORY(tree && types && names.data);
    for (size_t id = 0; id < count; id++) {
        const uint32_t *numbers = message->types + id * NUMBERS_PER_TYPE;
        REQUIRE(numbers[0] < TYPE_KIND_COUNT);
        types[id] =
            (schema_type){ (type_kind)numbers[0], numbers[1], NULL, numbers[2], numbers[3], numbers[4] };
    }
    REQUIRE(types[0].end == count && name_subtree(types, 0, (uint32_t)count, 0, &names));
    *tree = (schema){ .types = types, .type_count = (uint32_t)count };
    REQUIRE_MEMORY(schema_finish(tree, reader->keep) && ARRAY_PUSH(&reader->schemas, tree));
    return ORCPLAN_OK;
}

typedef struct {
    const int64_t *numbers;
    size_t count;
    span texts;
} packed_bounds;

static bool take_bound(packed_bounds *rest, uint8_t kind, statistic *bound)
{
    const size_t needed = kind == STATISTICS_TIMESTAMP ? 2 : has_bounds(kind);
    if (needed == 0 || needed > rest->count)
        return needed == 0;
    const int64_t *numbers = rest->numbers;
    rest->numbers += needed;
    rest->count -= needed;
    if (has_text_bounds(kind)) {
        if ((uint64_t)numbers[0] > rest->texts.size)
            return false;
        bound->text = (span){ rest->texts.data, (size_t)numbers[0] };
        rest->texts = span_skip(rest->texts, bound->text.size);
    } else if (kind == STATISTICS_TIMESTAMP) {
        bound->time.ms = numbers[0];
        bound->time.nanos = (int32_t)numbers[1];
        return numbers[1] >= -1 && numbers[1] < INT32_MAX;
    } else {
        bound->integer = numbers[0];
    }
    return true;
}

static orcplan_status read_statistics(const blob_reader *reader, const Stored__Statistics *message,
                                      tail_facts *tail)
{
    const size_t columns = tail->schema->column_count, count = columns * message->stripes;
    REQUIRE(message->stripes <= tail->stripe_count && message->n_flags == count &&
            message->n_values == count);
    column_statistics *entries = ARENA_NEW(reader->keep, column_statistics, count);
    packed_bounds bounds = { message->bounds,
                             message->n_bounds,
                             { arena_copy(reader->keep, message->texts.data, message->texts.len),
                               message->texts.len } };
    REQUIRE_MEMORY(entries && bounds.texts.data);
    for (size_t i = 0; i < count; i++) {
        const uint32_t flags = message->flags[i];
        column_statistics *entry = &entries[i];
        *entry = (column_statistics){ .values = message->values[i],
                                      .kind = flags & FLAGS_KIND,
                                      .has_minimum = flags & FLAG_HAS_MINIMUM,
                                      .has_maximum = flags & FLAG_HAS_MAXIMUM,
                                      .minimum_is_bound = flags & FLAG_MINIMUM_IS_BOUND,
                                      .maximum_is_bound = flags & FLAG_MAXIMUM_IS_BOUND,
                                      .is_utc = flags & FLAG_IS_UTC,
                                      .may_have_null = flags & FLAG_MAY_HAVE_NULL };
        REQUIRE(entry->kind <= STATISTICS_BINARY && take_bound(&bounds, entry->kind, &entry->minimum) &&
                take_bound(&bounds, entry->kind, &entry->maximum));
    }
    tail->stripe_statistics = entries;
    tail->stripes_with_statistics = message->stripes;
    return ORCPLAN_OK;
}

/* Reads a distance and a length that follow `*end` and stay within `limit`. */
static bool take_extent(const int64_t *numbers, int64_t *end, int64_t limit, int64_t *offset, int64_t *length)
{
    if (numbers[0] < 0 || numbers[0] > limit - *end || numbers[1] < 0 ||
        numbers[1] > limit - *end - numbers[0])
        return false;
    *offset = *end + numbers[0];
    *length = numbers[1];
    *end = *offset + *length;
    return true;
}

static bool is_within(int64_t value, int64_t limit)
{
    return value >= -limit && value <= limit;
}

static orcplan_status read_weights(const blob_reader *reader, const int64_t *weights, size_t count,
                                   const int64_t **out, int64_t *total)
{
    /* Real weights are negative only where Java's own arithmetic wraps, so their magnitudes are bounded. */
    int64_t magnitude = 0;
    for (size_t i = 0; i < count; i++) {
        REQUIRE(is_within(weights[i], 2 * MAX_WEIGHT));
        *total += weights[i];
        magnitude += weights[i] < 0 ? -weights[i] : weights[i];
        REQUIRE(is_within(*total, MAX_WEIGHT) && magnitude <= 8 * MAX_WEIGHT);
    }
    *out = arena_copy(reader->keep, weights, count * sizeof *weights);
    return *out ? ORCPLAN_OK : FAIL_NO_MEMORY(reader->error);
}

static orcplan_status read_tail(const blob_reader *reader, const Stored__Tail *message, int64_t rows,
                                file_facts *file)
{
    REQUIRE(message->schema_id < reader->schemas.count && rows >= 0);
    const schema *tree = reader->schemas.items[message->schema_id];
    REQUIRE(message->n_stripes % 2 == 0 && message->codec < CODEC_COUNT && message->calendar <= 2 &&
            message->types_with_statistics <= tree->type_count &&
            is_within(message->bookkeeping_bytes, MAX_WEIGHT) &&
            message->n_leaf_bytes == tree->column_count &&
            message->n_container_values == (tree->has_nested ? tree->column_count : 0));
    tail_facts *tail = ARENA_NEW(reader->keep, tail_facts, 1);
    stripe_facts *stripes = ARENA_NEW(reader->keep, stripe_facts, message->n_stripes / 2);
    REQUIRE_MEMORY(tail && stripes);
    *tail = (tail_facts){ .schema = tree,
                          .stripes = stripes,
                          .stripe_count = (uint32_t)(message->n_stripes / 2),
                          .writer = message->writer,
                          .writer_version = message->writer_version,
                          .codec = (uint8_t)message->codec,
                          .calendar = (uint8_t)message->calendar,
                          .is_unstable_format = message->unstable_format,
                          .has_acid_index = message->acid_index,
                          .has_stripe_statistics = message->statistics_in_file,
                          .types_with_statistics = message->types_with_statistics,
                          .rows = rows,
                          .bookkeeping_bytes = message->bookkeeping_bytes };
    int64_t end = 0;
    for (size_t i = 0; i < tail->stripe_count; i++)
        REQUIRE(take_extent(message->stripes + 2 * i, &end, file->logical_length, &stripes[i].offset,
                            &stripes[i].length));
    TRY(read_weights(reader, message->leaf_bytes, message->n_leaf_bytes, &tail->leaf_bytes,
                     &tail->total_weight.leaf_bytes));
    if (tree->has_nested)
        TRY(read_weights(reader, message->container_values, message->n_container_values,
                         &tail->container_values, &tail->total_weight.container_values));
    REQUIRE(message->assumed_bytes >= 0 && message->assumed_bytes <= (tree->column_count ? 0 : file->length));
    tail->total_weight.leaf_bytes += message->assumed_bytes;
    file->tail = tail;
    return reader->with_statistics && message->statistics ? read_statistics(reader, message->statistics, tail)
                                                          : ORCPLAN_OK;
}

static orcplan_status read_blocks(const blob_reader *reader, const Stored__File *message, file_facts *file)
{
    const size_t count = message->n_blocks;
    block_facts *blocks = ARENA_NEW(reader->keep, block_facts, count);
    const uint32_t *next = arena_copy(reader->keep, message->replicas, message->n_replicas * sizeof *next);
    REQUIRE_MEMORY(blocks && next);
    const uint32_t *last = next + message->n_replicas;
    int64_t end = 0;
    for (size_t i = 0; i < count; i++) {
        block_facts *block = &blocks[i];
        *block = (block_facts){ .offset = end, .length = message->blocks[i] };
        REQUIRE(block->length >= 0 && !__builtin_add_overflow(end, block->length, &end));
        REQUIRE(next < last && *next < (size_t)(last - next));
        block->host_count = *next++;
        block->hosts = next;
        for (; next < block->hosts + block->host_count; next++)
            REQUIRE(*next < reader->host_count);
    }
    REQUIRE(end >= file->length);
    file->blocks = blocks;
    file->block_count = (uint32_t)count;
    return ORCPLAN_OK;
}

static orcplan_status read_row_bounds(const blob_reader *reader, const Stored__File *message, int64_t length,
                                      row_bounds *bounds)
{
    REQUIRE(message->n_row_bounds == 2);
    *bounds = (row_bounds){ message->row_bounds[0], message->row_bounds[1], true };
    REQUIRE(bounds->start == INT64_MAX || (bounds->start >= 0 && bounds->start <= length));
    REQUIRE(bounds->end == INT64_MIN || (bounds->end >= 0 && bounds->end <= length));
    return ORCPLAN_OK;
}

orcplan_status unpack_file(blob_reader *reader, span blob, int64_t rows, file_facts *file, row_bounds *bounds)
{
    unpacker_reset(&reader->scratch);
    const Stored__File *message = unpack(&reader->scratch, &stored__file__descriptor, blob);
    if (!message)
        return unpack_failure(&reader->scratch, "a blob", reader->error);
    REQUIRE(message->placement <= PLACED_NOWHERE && message->logical_length >= 0);
    file->placement = (uint8_t)message->placement;
    file->is_one_block = message->one_block && file->length > 0;
    file->tail_unreadable = message->tail_unreadable;
    file->logical_length = message->has_logical_length ? message->logical_length : file->length;
    if (bounds && message->n_row_bounds)
        TRY(read_row_bounds(reader, message, file->length, bounds));
    if (file->placement == PLACED_BLOCKS)
        TRY(read_blocks(reader, message, file));
    return message->tail ? read_tail(reader, message->tail, rows, file) : ORCPLAN_OK;
}
