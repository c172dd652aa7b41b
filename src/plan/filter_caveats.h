#pragma once

#include "plan/plan.h"

/* Adds the assumptions and warnings that come of the query, and the settings that had a say in it. */
void add_filter_caveats(plan *built);
