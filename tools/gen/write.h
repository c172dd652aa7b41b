#pragma once

#include "layout.h"

/* Writes every table under DIR/warehouse and fills in the layout's `lengths`. Refuses before it writes
 * anything if DIR already holds one of the generator's outputs. */
orcplan_status write_warehouse(layout *all, orcplan_error *error);
