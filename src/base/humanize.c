#include "base/humanize.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const char unit_letters[] = "KMGTPE";

human_text human_count(int64_t count)
{
    char digits[24];
    const int size = snprintf(digits, sizeof digits, "%" PRId64, count);
    human_text result = { { 0 } };
    for (int from = 0, to = 0; from < size; from++) {
        if (from > (count < 0) && (size - from) % 3 == 0)
            result.text[to++] = ',';
        result.text[to++] = digits[from];
    }
    return result;
}

human_text human_bytes(int64_t bytes)
{
    human_text result;
    double value = (double)bytes;
    int unit = -1;
    for (; fabs(value) >= 1023.5; unit++)
        value /= 1024;
    if (unit < 0)
        snprintf(result.text, sizeof result.text, "%" PRId64 " B", bytes);
    else
        snprintf(result.text, sizeof result.text, "%.*f %ciB", fabs(value) < 99.95 && value != floor(value),
                 value, unit_letters[unit]);
    return result;
}

human_text human_duration(double ms)
{
    human_text result;
    if (ms < 999.5)
        snprintf(result.text, sizeof result.text, "%.*f ms", ms < 9.95, ms);
    else if (ms < 120e3)
        snprintf(result.text, sizeof result.text, "%.1f s", ms / 1e3);
    else
        snprintf(result.text, sizeof result.text, "%.1f min", ms / 60e3);
    return result;
}

human_text human_plural(int64_t count, const char *noun)
{
    human_text result;
    const bool ends_in_y = count != 1 && span_ends_with(span_of(noun), "ry");
    snprintf(result.text, sizeof result.text, "%.26s %.*s%s", COUNT_TEXT(count),
             (int)strnlen(noun, 32) - ends_in_y, noun,
             ends_in_y    ? "ies"
             : count == 1 ? ""
                          : "s");
    return result;
}

bool human_parse_bytes(span text, int64_t *bytes)
{
    text = span_trim(text);
    span number = { text.data, 0 }, whole, fraction;
    while (number.size < text.size &&
           (ascii_is_digit(text.data[number.size]) || text.data[number.size] == '.'))
        number.size++;
    span unit = span_trim(span_skip(text, number.size));
    int shift = 0;
    for (int i = 0; unit_letters[i] && !shift; i++)
        if (span_take_nocase(&unit, (char[]){ unit_letters[i], '\0' }))
            shift = 10 * (i + 1);
    if (unit.size && !span_is_nocase(unit, "b") && !(shift && span_is_nocase(unit, "ib")))
        return false;

    int64_t decimals = 0;
    if (span_cut(number, ".", &whole, &fraction) && !(shift && span_to_int64(fraction, &decimals)))
        return false;
    const double part = ldexp((double)decimals / pow(10, (double)fraction.size), shift);
    return span_to_int64(whole, bytes) && !__builtin_mul_overflow(*bytes, (int64_t)1 << shift, bytes) &&
           !__builtin_add_overflow(*bytes, (int64_t)part, bytes);
}
