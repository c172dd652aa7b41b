/*
 * The three numbers of a packed ColumnStatistics that weights need. Unpacking a message for every column of
 * every file would cost as much as the rest of decoding, so this walks the bytes instead. Tests hold it to
 * protobuf-c's answers.
 */
#pragma once

#include "base/span.h"

typedef struct {
    int64_t values, string_bytes, binary_bytes;
} column_totals;

/* False if the bytes are not a well-formed message. */
bool read_column_totals(span packed, column_totals *totals);
