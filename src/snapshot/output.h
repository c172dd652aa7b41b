/*
 * Puts a new snapshot in place of the old one, or leaves the old one whole. It is written as PATH.partial
 * while PATH.lock is held, flushed, and renamed.
 */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

typedef struct {
    const char *name;                     /* as the user gave it */
    const char *path;                     /* absolute, with links followed */
    const char *partial, *journal, *lock; /* beside it */
    int lock_fd, partial_fd;              /* -1 unless held */
    arena memory;
} snapshot_output;

/* Fails if another run is writing the same path, or if a file there is not a snapshot. `*output` needs
 * output_release(), after a failure too. */
orcplan_status output_claim(snapshot_output *output, const char *name, orcplan_error *error);
/* Makes an empty partial file, in place of any that an interrupted run left. */
orcplan_status output_create(snapshot_output *output, orcplan_error *error);
orcplan_status output_flush(const snapshot_output *output, orcplan_error *error);
orcplan_status output_publish(snapshot_output *output, orcplan_error *error);
/* Removes a partial file that this run made and did not publish. */
void output_release(snapshot_output *output);
