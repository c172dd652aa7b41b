#include "explain/sums.h"

#include <math.h>
#include <stdio.h>

#include "base/humanize.h"
#include "base/java.h"
#include "plan/strategies.h"

/* With the waves as they are printed, and not the float nearest to that. */
static double product_of(int64_t slots, float waves, double share)
{
    return round((double)slots * strtod(java_float_string(waves).text, NULL) * share * 1e6) / 1e6;
}

/* Cut off after two places, so that it never looks like the whole number above it. */
static human_text decimal_text(double value)
{
    human_text out = human_count(java_long(value));
    const int cents = java_int(fabs(value - trunc(value)) * 100 + 1e-6);
    const size_t size = strlen(out.text);
    if (cents)
        snprintf(out.text + size, sizeof out.text - size, cents % 10 ? ".%02d" : ".%d",
                 cents % 10 ? cents : cents / 10);
    return out;
}

/* How Java came from `product` to `result`. */
static const char *rounding_of(double product, int64_t result)
{
    return (double)result == product          ? ""
           : (double)result == trunc(product) ? ", rounded down"
           : result == INT32_MAX              ? ", cut to what 32 bits hold"
           : result == 1 && product < 1       ? ", raised to 1"
           : (double)result < product ? ", which Hive's 32-bit floats make a little less, and round down"
                                      : ", which Hive's 32-bit floats make a little more";
}

sum_text groups_asked_text(int64_t slots, float waves, double share, int64_t groups)
{
    sum_text out;
    char factors[128], part[48] = "";
    if (share >= 0 && share < 1)
        snprintf(part, sizeof part, " x %.4g%% of the bytes", 100 * share);
    snprintf(factors, sizeof factors, "%.40s x %s waves%s", PLURAL_TEXT(slots, "slot"),
             java_float_string(waves).text, part);
    const human_text asked = human_plural(groups, "group");
    if (isnan(share) || share < 0) {
        snprintf(out.text, sizeof out.text, "%.40s (%s, shared out by bytes on disk%s)", asked.text, factors,
                 share < 0 ? ", of which there are none" : "");
        return out;
    }
    const double product = product_of(slots, waves, share);
    if ((double)groups == product)
        snprintf(out.text, sizeof out.text, "%s = %s", factors, asked.text);
    else
        snprintf(out.text, sizeof out.text, "%.30s (%s = %.30s%s)", asked.text, factors,
                 decimal_text(product).text, rounding_of(product, groups));
    return out;
}

sum_text hint_text(const plan *built, const input_batch *batch)
{
    const plan_config *config = &built->config;
    const int32_t hint = engine_split_hint(config);
    const float waves = config->grouping.waves, whole_waves = (float)java_int(waves);
    sum_text out;
    int size;
    if (!config_groups_on_tez(config))
        size = snprintf(out.text, sizeof out.text, "mapreduce.job.maps is %s", COUNT_TEXT(hint));
    else if (config->profile->truncates_waves && waves != whole_waves)
        size = snprintf(out.text, sizeof out.text, "%.40s x %.20s = %.20s, as Hive %s rounds %s waves down",
                        PLURAL_TEXT(config->slots, "slot"), PLURAL_TEXT(whole_waves, "wave"),
                        COUNT_TEXT(hint), config->profile->name, java_float_string(waves).text);
    else
        size = snprintf(out.text, sizeof out.text, "%.40s x %s waves = %.30s%s",
                        PLURAL_TEXT(config->slots, "slot"), java_float_string(waves).text,
                        decimal_text(product_of(config->slots, waves, 1)).text,
                        rounding_of(product_of(config->slots, waves, 1), hint));
    const int64_t partitions = built->inputs.partitions - built->inputs.pooled, each = hint / partitions;
    if (batch->hint != hint)
        snprintf(out.text + size, sizeof out.text - (size_t)size,
                 "; each of %.30s gets a whole %.20s of those", PLURAL_TEXT(partitions, "partition"),
                 COUNT_TEXT(each));
    return out;
}
