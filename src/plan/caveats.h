/* How far a finished plan can be trusted. */
#pragma once

#include "plan/plan.h"

/* Sets the count's accuracy, and adds its assumptions and warnings. */
void add_caveats(plan *built);
