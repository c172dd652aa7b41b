#pragma once

#include "layout.h"

/* Places the written files' blocks on a cluster, and writes DIR/fsck.txt, hosts.txt and topology.txt. */
orcplan_status write_placement(const layout *all, orcplan_error *error);
