/*
 * liborcplan: how many mappers Hive will launch for a table, and why.
 *
 * Fill an orcplan_request with Hive's own settings, read a table's facts once with orcplan_table_read(), and
 * plan from those facts as often as you like with orcplan_plan_table().
 *
 * Functions that can fail return an orcplan_status and describe the failure in `error`, which may be NULL.
 * An `out` handle is NULL after a failure, and otherwise the caller's to free. Every free function accepts
 * NULL. Strings that a handle returns live as long as the handle. Any number of threads may read one handle,
 * as long as none changes it.
 */
#ifndef ORCPLAN_ORCPLAN_H
#define ORCPLAN_ORCPLAN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ORCPLAN_API __attribute__((visibility("default")))

typedef enum {
    ORCPLAN_OK,
    ORCPLAN_EINVAL,   /* a bad argument, or a setting that Hive would reject */
    ORCPLAN_ENOMEM,   /* out of memory */
    ORCPLAN_ENOENT,   /* no such file or directory */
    ORCPLAN_EIO,      /* a file or server could not be read */
    ORCPLAN_ECORRUPT, /* input that is malformed or past a limit */
} orcplan_status;

typedef struct {
    char message[1024];
} orcplan_error;

/* The library's release, such as "0.1.0". */
ORCPLAN_API const char *orcplan_version(void);

#ifdef __cplusplus
}
#endif

#endif
