/* Why the splits gave the mappers that they did, where Tez does not group them. */
#pragma once

#include "plan/plan.h"

void explain_ungrouped(const plan *built, notes *reasons);
