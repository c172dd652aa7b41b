/* Runs stages by themselves, on one thread and the pread path, for callgrind or a profiler. */
#include <math.h>
#include <time.h>
#include <valgrind/callgrind.h>

#include "harness/workload.h"

static const char usage[] = "usage: orcplan-stage run TABLE FSCK-REPORT REPEATS STAGE...\n"
                            "       orcplan-stage ratio TABLE REPEATS\n"
                            "       orcplan-stage splits COUNT HOSTS\n"
                            "       orcplan-stage toolchain\n";

static const named_stage *find_stage(const char *name)
{
    const named_stage *found = stages;
    while (found->name && strcmp(found->name, name) != 0)
        found++;
    if (!found->name)
        require_ok(FAIL(&harness_error, ORCPLAN_EINVAL, "there is no stage %s", name));
    return found;
}

/* Under callgrind --instr-atstart=no, each stage's count goes to a file of its own. */
static void run_stages(workload *input, int64_t repeats, char **names)
{
    CALLGRIND_START_INSTRUMENTATION;
    for (; *names; names++) {
        const named_stage *chosen = find_stage(*names);
        CALLGRIND_ZERO_STATS;
        for (int64_t i = 0; i < repeats; i++)
            chosen->run(input);
        CALLGRIND_DUMP_STATS_AT(chosen->name);
    }
    CALLGRIND_STOP_INSTRUMENTATION;
}

static double processor_time(const char *name, workload *input)
{
    const named_stage *chosen = find_stage(name);
    const clock_t start = clock();
    chosen->run(input);
    return (double)(clock() - start);
}

/* Of a whole plan to the floor. Other work on the machine adds little to processor time, and never lowers it.
 */
static double floor_ratio(workload *input, int64_t repeats)
{
    double whole = INFINITY, least = INFINITY;
    for (int64_t i = 0; i < repeats; i++) {
        whole = fmin(whole, processor_time("whole", input));
        least = fmin(least, processor_time("floor", input));
    }
    return whole / least;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "toolchain") == 0) {
        puts(TOOLCHAIN);
    } else if (argc == 4 && strcmp(argv[1], "splits") == 0) {
        workload *input = workload_of_splits((size_t)count_argument(argv[2], MAX_SPLITS),
                                             (uint32_t)count_argument(argv[3], UINT16_MAX));
        workload_print_splits(input, stdout);
        workload_free(input);
    } else if (argc == 4 && strcmp(argv[1], "ratio") == 0) {
        workload *input = workload_of_table(argv[2], NULL, 1, true);
        printf("%.2f\n", floor_ratio(input, count_argument(argv[3], INT32_MAX)));
        workload_free(input);
    } else if (argc > 5 && strcmp(argv[1], "run") == 0) {
        workload *input = workload_of_table(argv[2], argv[3], 1, true);
        run_stages(input, count_argument(argv[4], INT32_MAX), argv + 5);
        workload_free(input);
    } else {
        fputs(usage, stderr);
        return 2;
    }
    return 0;
}
