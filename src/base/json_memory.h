/* yajl does not check its allocations, so this allocator jumps out of it instead of returning NULL. */
#pragma once

#include <setjmp.h>
#include <yajl/yajl_common.h>

#include "base/arena.h"

typedef struct {
    arena *memory; /* freeing it is all the freeing that yajl's objects need */
    jmp_buf out_of_memory;
} json_memory;

/* `self` must have had its setjmp() in a function that is still running whenever yajl allocates. */
yajl_alloc_funcs json_allocator(json_memory *self);
