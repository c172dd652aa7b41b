/* Tells a table that is not there from one that a scan was not asked about. */
#pragma once

#include "snapshot/snapshot.h"

/* The source of a scan that took every table from it. */
#define WHOLE_METASTORE "the metastore"

/* False if the scan's names, patterns or shard left the table out, or its database could not be listed. */
bool scan_looked_for(const snapshot *scan, const char *table);
