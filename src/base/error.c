#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(orcplan_error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prefix(orcplan_error *error, const char *format, ...)
{
    if (!error)
        return;
    orcplan_error prefix;
    const orcplan_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix.message, sizeof prefix.message, format, arguments);
    va_end(arguments);
    error_format(error, "%s%s", prefix.message, cause.message);
}
