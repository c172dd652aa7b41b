#include "facts/hosts.h"

uint32_t hosts_add(host_table *hosts, span name)
{
    const uint32_t host = names_add(&hosts->names, name);
    if (host != hosts->rack_of.count)
        return host;
    const uint32_t rack = names_add(&hosts->racks, span_of(DEFAULT_RACK));
    return rack != NO_NAME && ARRAY_PUSH(&hosts->rack_of, rack) ? host : NO_NAME;
}

bool hosts_set_rack(host_table *hosts, uint32_t host, span rack)
{
    const uint32_t id = names_add(&hosts->racks, rack);
    if (id != NO_NAME)
        hosts->rack_of.items[host] = id;
    return id != NO_NAME;
}

void hosts_free(host_table *hosts)
{
    names_free(&hosts->names);
    names_free(&hosts->racks);
    ARRAY_FREE(&hosts->rack_of);
}
