/* The hosts that hold a table's blocks, and their racks. Everything else refers to a host by its id. */
#pragma once

#include "base/names.h"

#define DEFAULT_RACK "/default-rack"

/* A zeroed table is empty. */
typedef struct {
    name_set names;
    name_set racks;
    ARRAY(uint32_t) rack_of; /* by host id */
} host_table;

/* The host's id; a new host is in DEFAULT_RACK. NO_NAME when memory runs out. */
uint32_t hosts_add(host_table *hosts, span name);
/* False when memory runs out. */
bool hosts_set_rack(host_table *hosts, uint32_t host, span rack);
void hosts_free(host_table *hosts);

static inline const char *hosts_name(const host_table *hosts, uint32_t host)
{
    return names_text(&hosts->names, host);
}

static inline const char *hosts_rack(const host_table *hosts, uint32_t host)
{
    return names_text(&hosts->racks, hosts->rack_of.items[host]);
}
