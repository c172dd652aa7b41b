#include "orc/totals.h"

enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };
#define TAG(field, wire) ((uint64_t)(field) << 3 | (wire))

typedef struct {
    const uint8_t *at, *end;
} cursor;

static inline bool read_varint(cursor *bytes, uint64_t *value)
{
    *value = 0;
    for (int shift = 0; bytes->at < bytes->end && shift < 70; shift += 7) {
        const uint8_t byte = *bytes->at++;
        *value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

/* Steps over one field. `value` is a varint's value, or else the size of the bytes just passed. */
static inline bool read_field(cursor *bytes, uint64_t *tag, uint64_t *value)
{
    if (!read_varint(bytes, tag))
        return false;
    switch (*tag & 7) {
    case WIRE_VARINT:
        return read_varint(bytes, value);
    case WIRE_BYTES:
        if (!read_varint(bytes, value))
            return false;
        break;
    case WIRE_FIXED64:
        *value = 8;
        break;
    case WIRE_FIXED32:
        *value = 4;
        break;
    default:
        return false;
    }
    if (*value > (uint64_t)(bytes->end - bytes->at))
        return false;
    bytes->at += *value;
    return true;
}

static bool read_sum(cursor bytes, int field, int64_t *sum)
{
    for (uint64_t tag, value; bytes.at < bytes.end;) {
        if (!read_field(&bytes, &tag, &value))
            return false;
        if (tag == TAG(field, WIRE_VARINT))
            *sum = (int64_t)((value >> 1) ^ -(value & 1));
    }
    return true;
}

bool read_column_totals(span packed, column_totals *totals)
{
    *totals = (column_totals){ 0 };
    cursor bytes = { (const uint8_t *)packed.data, (const uint8_t *)packed.data + packed.size };
    for (uint64_t tag, value; bytes.at < bytes.end;) {
        if (!read_field(&bytes, &tag, &value))
            return false;
        if (tag == TAG(1, WIRE_VARINT))
            totals->values = (int64_t)value;
        if (tag == TAG(4, WIRE_BYTES) &&
            !read_sum((cursor){ bytes.at - value, bytes.at }, 3, &totals->string_bytes))
            return false;
        if (tag == TAG(8, WIRE_BYTES) &&
            !read_sum((cursor){ bytes.at - value, bytes.at }, 1, &totals->binary_bytes))
            return false;
    }
    return true;
}
