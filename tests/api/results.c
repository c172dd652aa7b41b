/* orcplan-results SNAPSHOT: prints each table's and partition's result through the public API. */
#include <stdio.h>

#include "orcplan/orcplan.h"

int main(int argc, char **argv)
{
    orcplan_error error = { "usage: orcplan-results SNAPSHOT" };
    orcplan_snapshot *stored = NULL;
    if (argc != 2 || orcplan_snapshot_read(&stored, argv[1], 1, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const orcplan_result *result;
    for (size_t i = 0; (result = orcplan_snapshot_result(stored, i)) != NULL; i++) {
        const orcplan_note *reason = orcplan_snapshot_note(stored, result, ORCPLAN_REASONS, 0);
        printf("%s %lld %s\n", result->partition ? result->partition : result->table,
               (long long)result->count->mappers, reason ? reason->code : "-");
    }
    orcplan_snapshot_free(stored);
    return 0;
}
