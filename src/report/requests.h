/* What a run asked of a remote storage. Both print nothing for any other, or for NULL. */
#pragma once

#include "report/json.h"
#include "storage/storage.h"

/* The field `requests`. */
void json_requests(json_writer *json, const storage *store);
void print_requests(FILE *out, const storage *store);
