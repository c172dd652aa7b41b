/* Text that grows at its end. A zeroed buffer is empty. */
#pragma once

#include "base/array.h"
#include "base/span.h"

typedef ARRAY(char) text_buffer;

/* Leaves room for one more byte, such as a NUL. False when memory runs out. */
static inline bool text_append(text_buffer *buffer, span text)
{
    if (!ARRAY_RESERVE(buffer, buffer->count + text.size + 1) || !buffer->items)
        return false;
    memcpy(buffer->items + buffer->count, text.data, text.size);
    buffer->count += text.size;
    return true;
}
