/* The columns of a generated table, and made-up statistics for them. */
#pragma once

#include "layout.h"

/* Room for one packed Type or ColumnStatistics of a column that is not the root. */
enum { COLUMN_MESSAGE_BYTES = 96, COLUMN_NAME_BYTES = 24 };

/* Every type's statistics are drawn and merged as integers, and get their type when they are packed. */
typedef struct {
    int64_t values, minimum, maximum, sum;
    bool has_null;
} column_range;

typedef struct {
    file_id file;
    int64_t stripe, stripes, rows;
} stripe_position;

/* Columns count from 0, leaving out the root. These three return the bytes written. */
size_t column_name(size_t column, char out[static COLUMN_NAME_BYTES]);
size_t column_pack_type(size_t column, uint8_t *out);
size_t column_pack_statistics(size_t column, const column_range *range, uint8_t *out);

column_range column_draw(size_t column, const stripe_position *at, uint64_t *random);
/* `whole` starts zeroed. */
void column_merge(column_range *whole, const column_range *part);

/* Sets an optional field of a protobuf-c message. */
#define SET(message, field, value) ((message).has_##field = true, (message).field = (value))
