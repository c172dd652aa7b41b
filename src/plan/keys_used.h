/* Which settings had a say in a finished plan. */
#pragma once

#include "plan/plan.h"

key_set keys_used_by(const plan *built);
