#pragma once

#include <time.h>

#include "base/humanize.h"

/* 2024-01-31 02:00 UTC */
static inline human_text human_moment(int64_t ms_since_epoch)
{
    human_text out = { "an unknown time" };
    const time_t seconds = ms_since_epoch / 1000;
    struct tm parts;
    if (gmtime_r(&seconds, &parts))
        strftime(out.text, sizeof out.text, "%Y-%m-%d %H:%M UTC", &parts);
    return out;
}
