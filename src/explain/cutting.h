/* Why the files gave the splits that they did. */
#pragma once

#include "plan/plan.h"

void explain_cutting(const plan *built, notes *reasons);
/* The part of it that says which of a transactional table's directories are read. */
void explain_transactions(const plan *built, notes *reasons);
