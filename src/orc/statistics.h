/* Column statistics in full: of stripes, for pruning, and of whole files, for people. */
#pragma once

#include "orc/choice.h"
#include "orc/footer.h"

#define METADATA_NAME "the stripe statistics section"

/* Texts are copied into `keep`. */
orcplan_status read_column_summary(span packed, unpacker *scratch, arena *keep, column_summary *out,
                                   orcplan_error *error);
/* Finds, without unpacking them, up to `limit` stripes of a Metadata or columns of one such stripe. */
orcplan_status list_statistics(span packed, size_t limit, packed_list *out, orcplan_error *error);

/* One thread's. A zeroed struct is ready. */
typedef struct {
    packed_list stripes, columns;
} metadata_parts;

/* Fills the stripe statistics of `tail`, whose schema and stripes are set, for the `tested` columns.
 * `metadata` has its stripes. */
orcplan_status read_stripe_statistics(metadata_parts *metadata, const column_choice *choice,
                                      unpacker *scratch, arena *keep, tail_facts *tail, orcplan_error *error);
