/* What the fuzz targets share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "../unit/memory_file.h"
#include "base/error.h"
#include "base/span.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Like assert(), in any build type. */
#define REQUIRE(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

/* Memory never runs out here, so a failure must blame the input, and say why. */
static inline bool fuzz_accepted(orcplan_status status, const orcplan_error *error)
{
    REQUIRE(status != ORCPLAN_ENOMEM);
    REQUIRE(status == ORCPLAN_OK || error->message[0]);
    return status == ORCPLAN_OK;
}

/* Removes the first byte, with which a target picks its options. */
static inline unsigned fuzz_choice(span *input)
{
    if (input->size == 0)
        return 0;
    const unsigned choice = (unsigned char)input->data[0];
    *input = span_skip(*input, 1);
    return choice;
}
