/* Makes up one file's tail. */
#pragma once

#include "base/arena.h"
#include "compress.h"
#include "layout.h"

#define ORC_MAGIC "ORC"
enum { ORC_MAGIC_BYTES = 3 };

/* One for each thread. Zeroed is ready. */
typedef struct {
    byte_buffer tail; /* the last one built */
    int64_t offset;   /* where it belongs in its file */
    compressor codecs;
    arena scratch;
} tail_builder;

/* False when memory runs out. */
bool tail_build(tail_builder *builder, const recipe *wanted, file_id file);
void tail_builder_free(tail_builder *builder);
