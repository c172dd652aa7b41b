/* Slash-separated paths, as text alone. */
#pragma once

#include "base/arena.h"
#include "base/span.h"

/* NULL when memory runs out. */
char *path_join(arena *memory, const char *directory, const char *name);
/* Removes ".", "..", and doubled and trailing slashes from an absolute path, as Hadoop does: without asking
 * the file system, so symbolic links keep their names. */
void path_normalize(char *path);
/* A local path made absolute and normalized. */
orcplan_status path_absolute(arena *memory, const char *path, const char **out, orcplan_error *error);
const char *path_name(const char *path);
/* Of an absolute path; the root's is the root. */
span path_parent(const char *path);
/* What follows `directory` and its slash in `path`: "" if they are equal, NULL if `path` lies elsewhere. */
const char *path_under(const char *path, const char *directory);
