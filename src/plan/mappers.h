/* Mappers where Tez does not group: one for each split, for each file, or for each combined split. */
#pragma once

#include "plan/plan.h"

/* Fills the plan's `grouping` and `combining` from its splits, which are in the order of its sources. */
orcplan_status make_mappers(plan *built, orcplan_error *error);
