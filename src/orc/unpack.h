/* protobuf-c on an arena: nothing is freed until the next file, and one file can take only so much. */
#pragma once

#include "base/arena.h"
#include "base/span.h"
#include "orc/tail.pb-c.h"

/* A zeroed struct is ready. */
typedef struct {
    arena memory;
    size_t used;
    bool out_of_memory;
} unpacker;

/* The message lives until unpacker_reset(). NULL on failure, which unpack_failure() then describes. */
void *unpack(unpacker *state, const ProtobufCMessageDescriptor *type, span bytes);
orcplan_status unpack_failure(const unpacker *state, const char *subject, orcplan_error *error);
void unpacker_reset(unpacker *state);
void unpacker_free(unpacker *state);

static inline span span_of_bytes(ProtobufCBinaryData bytes)
{
    return (span){ bytes.len ? (const char *)bytes.data : "", bytes.len };
}
