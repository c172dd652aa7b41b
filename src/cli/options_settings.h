/* Options whose state is a `settings`. */
#pragma once

#include "cli/options.h"
#include "settings/settings.h"

/* --hive, --set and --conf. */
extern const option_spec settings_option_specs[];
/* --engine and --slots. */
extern const option_spec engine_option_specs[];

#define SETTINGS_OPTION_GROUPS(offset)         \
    { "Hive", settings_option_specs, offset }, \
    {                                          \
        NULL, engine_option_specs, offset      \
    }
