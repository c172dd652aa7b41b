/* A cluster's site files, found through the environment. */
#pragma once

#include "settings/settings.h"

/* Puts `weaker` under the settings that the user gave. None of its own is then called unused. */
orcplan_status settings_underlay(settings *conf, const settings *weaker, orcplan_error *error);
/* Puts them under `conf`. With `looks_around`, a variable that is not set stands for the folder in which the
 * distributions keep its files. */
orcplan_status site_files_add(settings *conf, bool looks_around, orcplan_error *error);
