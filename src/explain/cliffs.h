/* Where a small change in the table, the slots or a setting would make a large one in the count. */
#pragma once

#include "plan/plan.h"

/* Adds a `near_cliff` warning if grouping is about to switch on or off, or HYBRID to flip, and that would
 * matter. It costs next to nothing unless the plan is that near, and then one more plan. */
orcplan_status explain_cliffs(plan *built, orcplan_error *error);
