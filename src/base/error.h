/* Failures: a status, and a message in a buffer that the caller owns, so that reporting never allocates. */
#pragma once

#include <errno.h>
#include <string.h>

#include "orcplan/orcplan.h"

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Returns from the calling function if `call` failed. */
#define TRY(call)                           \
    do {                                    \
        orcplan_status try_status = (call); \
        if (try_status != ORCPLAN_OK)       \
            return try_status;              \
    } while (0)

/* Describes a failure and yields its status. A macro, so that analysers see which status comes back. */
#define FAIL(error, status, ...) (error_format(error, __VA_ARGS__), (orcplan_status)(status))
#define FAIL_NO_MEMORY(error) FAIL(error, ORCPLAN_ENOMEM, "out of memory")

/* `error` may be NULL in all of these. */
PRINTF_LIKE(2) void error_format(orcplan_error *error, const char *format, ...);
/* Puts context before the message, as in "hive-site.xml:12: ". */
PRINTF_LIKE(2) void error_prefix(orcplan_error *error, const char *format, ...);

/* Fails with "SUBJECT: " and errno's text. */
static inline orcplan_status fail_errno(orcplan_error *error, int code, const char *subject)
{
    error_format(error, "%s: %s", subject, strerror(code));
    return code == ENOENT ? ORCPLAN_ENOENT : code == ENOMEM ? ORCPLAN_ENOMEM : ORCPLAN_EIO;
}
