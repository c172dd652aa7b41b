#include "columns.h"

#include <stdio.h>

#include "base/random.h"
#include "base/util.h"
#include "orc/tail.pb-c.h"

/* Numbered as in ORC files. */
typedef enum {
    BOOLEAN = 0,
    INT = 3,
    BIGINT = 4,
    DOUBLE = 6,
    STRING = 7,
    TIMESTAMP = 9,
    DECIMAL = 14,
    DATE = 15,
} column_kind;

enum { COLUMN_ID, COLUMN_TIME, COLUMN_SCORE, SORTED_COLUMNS };
enum { IDS_PER_FILE = 1000000, SCORES = 1000, DAY_MS = 86400000 };

typedef struct {
    const char *name;
    column_kind kind;
} column_pattern;

static const column_pattern *pattern_of(size_t column)
{
    static const column_pattern sorted[SORTED_COLUMNS] = { { "id", BIGINT },
                                                           { "event_time", TIMESTAMP },
                                                           { "score", INT } };
    static const column_pattern others[] = {
        { "label", STRING }, { "key", BIGINT }, { "ratio", DOUBLE },
        { "code", INT },     { "tag", STRING }, { "flag", BOOLEAN },
        { "count", BIGINT }, { "day", DATE },   { "price", DECIMAL },
    };
    return column < SORTED_COLUMNS ? &sorted[column] : &others[(column - SORTED_COLUMNS) % COUNT_OF(others)];
}

size_t column_name(size_t column, char out[static COLUMN_NAME_BYTES])
{
    const char *name = pattern_of(column)->name;
    return (size_t)(column < SORTED_COLUMNS ? snprintf(out, COLUMN_NAME_BYTES, "%s", name)
                                            : snprintf(out, COLUMN_NAME_BYTES, "%s_%d", name, (int)column));
}

size_t column_pack_type(size_t column, uint8_t *out)
{
    Orc__Type type = ORC__TYPE__INIT;
    type.has_kind = true;
    type.kind = pattern_of(column)->kind;
    type.has_precision = type.has_scale = type.kind == DECIMAL;
    type.precision = 18;
    type.scale = 2;
    return orc__type__pack(&type, out);
}

/* The stripe's part of `width` values that rise through its file. */
static column_range rising(const stripe_position *at, int64_t start, int64_t width)
{
    const int64_t low = width * at->stripe / at->stripes, end = width * (at->stripe + 1) / at->stripes;
    return (column_range){ .values = at->rows, .minimum = start + low, .maximum = start + MAX(low, end - 1) };
}

column_range column_draw(size_t column, const stripe_position *at, uint64_t *random)
{
    if (column == COLUMN_ID)
        return rising(at, at->file.number * IDS_PER_FILE, IDS_PER_FILE);
    if (column == COLUMN_TIME)
        return rising(at, file_day(at->file) * 1000, DAY_MS);
    if (column == COLUMN_SCORE)
        return rising(at, 0, SCORES);

    /* As in real data, a column's bounds hardly move from stripe to stripe, and its sum always does. */
    const uint64_t trait = random_mix(at->file.table->seed ^ column);
    column_range range = { .values = at->rows, .maximum = 99 + (int64_t)(trait >> 48) };
    if (trait % 4 == 0)
        range.values -= (int64_t)random_below(random, (uint64_t)at->rows / 8 + 1);
    range.has_null = range.values < at->rows;
    int64_t mean_twice = range.maximum;
    switch (pattern_of(column)->kind) {
    case STRING:
        mean_twice = 16 + (int64_t)(trait >> 8 & 127);
        break;
    case BOOLEAN:
        mean_twice = 1;
        break;
    case DATE:
        range.maximum = file_day(at->file) * 1000 / DAY_MS;
        range.minimum = range.maximum - 30;
        break;
    default:
        break;
    }
    range.sum = range.values * mean_twice / 2 + (int64_t)random_below(random, (uint64_t)range.values / 4 + 1);
    return range;
}

void column_merge(column_range *whole, const column_range *part)
{
    whole->minimum = whole->values ? MIN(whole->minimum, part->minimum) : part->minimum;
    whole->maximum = MAX(whole->maximum, part->maximum);
    whole->values += part->values;
    whole->sum += part->sum;
    whole->has_null |= part->has_null;
}

/* Eight hexadecimal digits, which sort as the number does. */
static ProtobufCBinaryData as_label(int64_t value, uint8_t out[static 8])
{
    for (int i = 0; i < 8; i++)
        out[i] = (uint8_t) "0123456789abcdef"[value >> (28 - 4 * i) & 15];
    return (ProtobufCBinaryData){ 8, out };
}

static ProtobufCBinaryData as_price(int64_t cents, uint8_t out[static 16])
{
    const int size = snprintf((char *)out, 16, "%d.%02d", (int)(cents / 100), (int)(cents % 100));
    return (ProtobufCBinaryData){ (size_t)size, out };
}

size_t column_pack_statistics(size_t column, const column_range *range, uint8_t *out)
{
    Orc__ColumnStatistics all = ORC__COLUMN_STATISTICS__INIT;
    SET(all, values, (uint64_t)range->values);
    SET(all, has_null, range->has_null);
    uint8_t low[16], high[16];
    switch (pattern_of(column)->kind) {
    case BOOLEAN: {
        Orc__BooleanStatistics typed = ORC__BOOLEAN_STATISTICS__INIT;
        typed.n_true_count = 1;
        typed.true_count = &(uint64_t){ (uint64_t)range->sum };
        all.boolean = &typed;
        return orc__column_statistics__pack(&all, out);
    }
    case DOUBLE: {
        Orc__DoubleStatistics typed = ORC__DOUBLE_STATISTICS__INIT;
        SET(typed, minimum, (double)range->minimum);
        SET(typed, maximum, (double)range->maximum);
        SET(typed, sum, (double)range->sum);
        all.real = &typed;
        return orc__column_statistics__pack(&all, out);
    }
    case STRING: {
        Orc__StringStatistics typed = ORC__STRING_STATISTICS__INIT;
        SET(typed, minimum, as_label(range->minimum, low));
        SET(typed, maximum, as_label(range->maximum, high));
        SET(typed, sum, range->sum);
        all.text = &typed;
        return orc__column_statistics__pack(&all, out);
    }
    case TIMESTAMP: {
        Orc__TimestampStatistics typed = ORC__TIMESTAMP_STATISTICS__INIT;
        SET(typed, minimum_utc, range->minimum);
        SET(typed, maximum_utc, range->maximum);
        all.timestamp = &typed;
        return orc__column_statistics__pack(&all, out);
    }
    case DECIMAL: {
        Orc__DecimalStatistics typed = ORC__DECIMAL_STATISTICS__INIT;
        SET(typed, minimum, as_price(range->minimum, low));
        SET(typed, maximum, as_price(range->maximum, high));
        all.decimal = &typed;
        return orc__column_statistics__pack(&all, out);
    }
    case DATE: {
        Orc__DateStatistics typed = ORC__DATE_STATISTICS__INIT;
        SET(typed, minimum, (int32_t)range->minimum);
        SET(typed, maximum, (int32_t)range->maximum);
        all.date = &typed;
        return orc__column_statistics__pack(&all, out);
    }
    default: {
        Orc__IntegerStatistics typed = ORC__INTEGER_STATISTICS__INIT;
        SET(typed, minimum, range->minimum);
        SET(typed, maximum, range->maximum);
        typed.has_sum = column >= SORTED_COLUMNS; /* writers drop a sum that may have overflowed */
        typed.sum = range->sum;
        all.integer = &typed;
        return orc__column_statistics__pack(&all, out);
    }
    }
}
