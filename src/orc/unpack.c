#include "orc/unpack.h"

#include "orc/limits.h"

static void *allocate(void *context, size_t size)
{
    unpacker *state = context;
    if (size > ORC_MAX_UNPACKED_BYTES || (state->used += size) > ORC_MAX_UNPACKED_BYTES) {
        state->used = ORC_MAX_UNPACKED_BYTES + 1;
        return NULL;
    }
    void *block = arena_alloc(&state->memory, size);
    state->out_of_memory |= !block;
    return block;
}

static void release(void *context, void *block)
{
    (void)context;
    (void)block;
}

void *unpack(unpacker *state, const ProtobufCMessageDescriptor *type, span bytes)
{
    ProtobufCAllocator allocator = { allocate, release, state };
    return protobuf_c_message_unpack(type, &allocator, bytes.size, (const uint8_t *)bytes.data);
}

orcplan_status unpack_failure(const unpacker *state, const char *subject, orcplan_error *error)
{
    if (state->out_of_memory)
        return FAIL_NO_MEMORY(error);
    if (state->used > ORC_MAX_UNPACKED_BYTES)
        return FAIL(error, ORCPLAN_ECORRUPT, "%s unpacks past the limit of %d MiB", subject,
                    ORC_MAX_UNPACKED_BYTES >> 20);
    return FAIL(error, ORCPLAN_ECORRUPT, "%s is not a valid message", subject);
}

void unpacker_reset(unpacker *state)
{
    arena_reset(&state->memory);
    state->used = 0;
    state->out_of_memory = false;
}

void unpacker_free(unpacker *state)
{
    arena_free(&state->memory);
}
