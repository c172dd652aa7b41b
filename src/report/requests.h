/* What a run asked of remote storages. Both print nothing for NULL. */
#pragma once

#include "report/json.h"
#include "storage/storage.h"

/* The field `requests`. */
void json_requests(json_writer *json, const request_counts *counts);
void print_requests(FILE *out, const request_counts *counts);

/* Accepts NULL. */
static inline const request_counts *requests_of(const storage *store)
{
    return store ? store->requests : NULL;
}
