/* Why a plan has the mappers that it has, in plain words. */
#pragma once

#include "plan/plan.h"

/* Adds the reasons to the plan's count, the deciding one first. */
orcplan_status explain_plan(plan *built, orcplan_error *error);
/* If the slots were not given, says so, with the counts for far fewer and far more. This plans again. */
orcplan_status explain_assumed_slots(plan *built, orcplan_error *error);
