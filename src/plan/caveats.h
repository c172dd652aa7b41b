/* How far a finished plan can be trusted, and which settings had a say in it. */
#pragma once

#include "plan/plan.h"

/* Sets the count's accuracy, and adds its assumptions and warnings. */
void add_caveats(plan *built);
key_set keys_used_by(const plan *built);
