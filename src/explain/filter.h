/* What a query prunes, what it cannot, and what would change that. */
#pragma once

#include "plan/plan.h"

void explain_filter(const plan *built, notes *reasons);
/* Why a scan that has no splits has none, if that is its query's doing; else NULL. */
const char *explain_empty_scan(const plan *built);
/* Warns of terms that prune nothing, of settings that keep a filter from pruning, and of statements that need
 * no mapper. May plan the scan again. */
orcplan_status advise_on_query(plan *built, orcplan_error *error);
