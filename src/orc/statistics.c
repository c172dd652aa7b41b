#include "orc/statistics.h"

#include "base/util.h"
#include "orc/fields.h"

#define READ_RANGE(range, message, member)                                                        \
    ((range)->has_minimum = (message)->has_minimum, (range)->minimum.member = (message)->minimum, \
     (range)->has_maximum = (message)->has_maximum, (range)->maximum.member = (message)->maximum)

static bool keep_text(arena *keep, ProtobufCBinaryData bytes, statistic *out)
{
    out->text = (span){ arena_copy(keep, bytes.data, bytes.len), bytes.len };
    return out->text.data != NULL;
}

static bool read_string_range(const Orc__StringStatistics *text, arena *keep, column_statistics *range)
{
    range->minimum_is_bound = text->has_lower_bound;
    range->maximum_is_bound = text->has_upper_bound;
    range->has_minimum = text->has_minimum || text->has_lower_bound;
    range->has_maximum = text->has_maximum || text->has_upper_bound;
    return keep_text(keep, text->has_lower_bound ? text->lower_bound : text->minimum, &range->minimum) &&
           keep_text(keep, text->has_upper_bound ? text->upper_bound : text->maximum, &range->maximum);
}

static void read_timestamp_range(const Orc__TimestampStatistics *time, column_statistics *range)
{
    range->is_utc = time->has_minimum_utc || time->has_maximum_utc;
    range->has_minimum = time->has_minimum_utc || time->has_minimum;
    range->has_maximum = time->has_maximum_utc || time->has_maximum;
    range->minimum.time.ms = time->has_minimum_utc ? time->minimum_utc : time->minimum;
    range->maximum.time.ms = time->has_maximum_utc ? time->maximum_utc : time->maximum;
    range->minimum.time.nanos = MAX(time->minimum_nanos, 0) - 1;
    range->maximum.time.nanos = MAX(time->maximum_nanos, 0) - 1;
}

/* If a writer gave several typed messages, the first here wins, as in ORC's Java reader. */
static bool read_typed(const Orc__ColumnStatistics *message, arena *keep, column_summary *out)
{
    column_statistics *range = &out->range;
    if (message->boolean) {
        range->kind = STATISTICS_BOOLEAN;
        range->has_minimum = message->boolean->n_true_count > 0;
        range->minimum.integer = range->has_minimum ? (int64_t)message->boolean->true_count[0] : 0;
    } else if (message->integer) {
        range->kind = STATISTICS_INTEGER;
        READ_RANGE(range, message->integer, integer);
        out->has_sum = message->integer->has_sum;
        out->sum.integer = message->integer->sum;
    } else if (message->real) {
        range->kind = STATISTICS_DOUBLE;
        READ_RANGE(range, message->real, real);
        out->has_sum = message->real->has_sum;
        out->sum.real = message->real->sum;
    } else if (message->text) {
        range->kind = STATISTICS_STRING;
        out->has_sum = message->text->has_sum;
        out->sum.integer = message->text->sum;
        return read_string_range(message->text, keep, range);
    } else if (message->decimal) {
        range->kind = STATISTICS_DECIMAL;
        range->has_minimum = message->decimal->has_minimum;
        range->has_maximum = message->decimal->has_maximum;
        out->has_sum = message->decimal->has_sum;
        return keep_text(keep, message->decimal->minimum, &range->minimum) &&
               keep_text(keep, message->decimal->maximum, &range->maximum) &&
               keep_text(keep, message->decimal->sum, &out->sum);
    } else if (message->date) {
        range->kind = STATISTICS_DATE;
        READ_RANGE(range, message->date, integer);
    } else if (message->timestamp) {
        range->kind = STATISTICS_TIMESTAMP;
        read_timestamp_range(message->timestamp, range);
    } else if (message->binary) {
        range->kind = STATISTICS_BINARY;
        out->has_sum = message->binary->has_sum;
        out->sum.integer = message->binary->sum;
    }
    return true;
}

orcplan_status read_column_summary(span packed, unpacker *scratch, arena *keep, column_summary *out,
                                   orcplan_error *error)
{
    const Orc__ColumnStatistics *message = unpack(scratch, &orc__column_statistics__descriptor, packed);
    if (!message)
        return unpack_failure(scratch, "a column's statistics", error);
    *out = (column_summary){
        .range = { .values = (int64_t)message->values,
                   .may_have_null = !message->has_has_null || message->has_null },
        .bytes_on_disk = message->has_bytes_on_disk ? (int64_t)message->bytes_on_disk : -1,
    };
    return read_typed(message, keep, out) ? ORCPLAN_OK : FAIL_NO_MEMORY(error);
}

orcplan_status list_statistics(span packed, size_t limit, packed_list *out, orcplan_error *error)
{
    out->count = 0;
    cursor bytes = cursor_of(packed);
    for (uint64_t tag, size; bytes.at < bytes.end;) {
        if (!read_field(&bytes, &tag, &size) || (tag >> 3 == 1 && tag != TAG(1, WIRE_BYTES)))
            return FAIL(error, ORCPLAN_ECORRUPT, METADATA_NAME " is not a valid message");
        if (tag >> 3 == 1 && out->count < limit &&
            !ARRAY_PUSH(out, (span){ (const char *)bytes.at - size, size }))
            return FAIL_NO_MEMORY(error);
    }
    return ORCPLAN_OK;
}

static orcplan_status fail_lacking(size_t stripe, uint32_t id, orcplan_error *error)
{
    return FAIL(error, ORCPLAN_ECORRUPT, "stripe %zu has no statistics for column %u", stripe, id);
}

/* Due before room is made for their entries, or a million empty stripes could ask for gigabytes. */
static orcplan_status check_sizes(const packed_list *stripes, uint32_t last_id, orcplan_error *error)
{
    enum { SMALLEST_FIELD_BYTES = 2 };
    for (size_t stripe = 0; stripe < stripes->count; stripe++)
        if (stripes->items[stripe].size / SMALLEST_FIELD_BYTES <= last_id)
            return fail_lacking(stripe, last_id, error);
    return ORCPLAN_OK;
}

orcplan_status read_stripe_statistics(metadata_parts *metadata, const column_choice *choice,
                                      unpacker *scratch, arena *keep, tail_facts *tail, orcplan_error *error)
{
    const schema *tree = tail->schema;
    const column_list *tested = &choice->tested;
    const size_t stripes = metadata->stripes.count;
    const uint32_t last_id = tested->count ? tree->columns[tested->items[tested->count - 1]] : 0;
    if (tested->count)
        TRY(check_sizes(&metadata->stripes, last_id, error));
    column_statistics *entries = arena_alloc(keep, tested->count * stripes * sizeof *entries);
    if (!entries)
        return FAIL_NO_MEMORY(error);
    for (size_t stripe = 0; stripe < stripes; stripe++) {
        TRY(list_statistics(metadata->stripes.items[stripe], last_id + 1, &metadata->columns, error));
        for (size_t i = 0; i < tested->count; i++) {
            const uint32_t id = tree->columns[tested->items[i]];
            if (id >= metadata->columns.count)
                return fail_lacking(stripe, id, error);
            column_summary summary;
            TRY(read_column_summary(metadata->columns.items[id], scratch, keep, &summary, error));
            entries[i * stripes + stripe] = summary.range;
        }
    }
    tail->stripe_statistics = entries;
    tail->statistics_index = choice->statistics_index;
    tail->stripes_with_statistics = (uint32_t)stripes;
    return ORCPLAN_OK;
}
