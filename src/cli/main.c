/* Finds the command, runs it, and turns its outcome into an exit status. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/suggest.h"
#include "cli/help.h"
#include "cli/progress.h"
#include "report/text.h"

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE, EXIT_PROBLEMS, EXIT_GATE };

/* A worker that spins takes a shared host's time, and a whole time slice from a worker on the same core.
 * libgomp reads this as it starts, so the command links it statically and gets there first. */
__attribute__((constructor(101))) static void let_idle_workers_sleep(void)
{
    setenv("OMP_WAIT_POLICY", "passive", false);
}

static orcplan_status find_command(const char *name, const command **found, orcplan_error *error)
{
    suggestion best = { .typed = span_of(name) };
    for (const command *const *each = commands; *each; each++) {
        *found = *each;
        if (strcmp(name, (*each)->name) == 0)
            return ORCPLAN_OK;
        suggest(&best, (*each)->name);
    }
    if (best.nearest)
        return FAIL(error, ORCPLAN_EINVAL, "there is no command \"%s\"; did you mean %s?", name,
                    best.nearest);
    return FAIL(error, ORCPLAN_EINVAL, "there is no command \"%s\"; see orcplan --help", name);
}

static orcplan_status run_command(const command *self, char **arguments, invocation *call,
                                  orcplan_error *error)
{
    void *state = calloc(1, self->state_size);
    if (!state)
        return FAIL_NO_MEMORY(error);
    orcplan_status status = options_parse(self, arguments, state, call, error);
    if (status == ORCPLAN_OK)
        status = self->run(state, call, error);
    if (self->release)
        self->release(state);
    free(state);
    return status;
}

static orcplan_status dispatch(char **arguments, invocation *call, orcplan_error *error)
{
    const bool is_help = strcmp(arguments[0], "help") == 0;
    if (strcmp(arguments[0], "--version") == 0) {
        puts("orcplan " ORCPLAN_VERSION);
        return ORCPLAN_OK;
    }
    if (is_help ? !arguments[1] : arguments[0][0] == '-' && options_ask_for_help(arguments)) {
        print_overview(stdout);
        return ORCPLAN_OK;
    }
    const command *self = NULL;
    TRY(find_command(arguments[is_help], &self, error));
    if (!is_help && !options_ask_for_help(arguments + 1))
        return run_command(self, arguments + 1, call, error);
    print_command_help(stdout, self);
    return ORCPLAN_OK;
}

/* A message may have several lines, as when it points at a place in SQL. */
static void print_failure(const orcplan_error *error)
{
    fputs("orcplan: ", stderr);
    for (span rest = span_of(error->message), line; rest.size;) {
        span_cut(rest, "\n", &line, &rest);
        text_line(stderr, "%.*s", SPAN_ARGS(line));
    }
}

/* A file opened later must not take a closed stream's number, and with it what is printed. These stand-ins
 * are open the wrong way round, so using them still fails. */
static void hold_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static orcplan_status finish_output(orcplan_error *error)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return ORCPLAN_OK;
    errno = EIO;
    putchar('\n'); /* stdio forgets why a write failed, and one more tells */
    fflush(stdout);
    return fail_errno(error, errno, "standard output");
}

int main(int count, char **arguments)
{
    hold_closed_streams();
    signal(SIGXFSZ, SIG_IGN); /* a limit on file sizes is then an error like a full disk */
    hints = (text_hints){ .all_notes = "--format json lists them all",
                          .all_tables = "--top 0 lists them all",
                          .all_advice = "--format html or json lists them all",
                          .all_statements = "--format sql gives every statement",
                          .all_changes = "orcplan diff says why each moved",
                          .more_changes = "--top shows more",
                          .all_vertices = "--detail lists them",
                          .plan_table = "orcplan plan TABLE --snapshot" };
    if (count < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    invocation call = { .started_ms = clock_ms() };
    orcplan_error error;
    orcplan_status status = dispatch(arguments + 1, &call, &error);
    ARRAY_FREE(&call.operands);
    progress_clear();
    if (status == ORCPLAN_OK)
        status = finish_output(&error);
    if (status != ORCPLAN_OK) {
        fflush(stdout);
        print_failure(&error);
        return status == ORCPLAN_EINVAL ? EXIT_USAGE : EXIT_FAILED;
    }
    return call.gate_exceeded ? EXIT_GATE : call.has_problems ? EXIT_PROBLEMS : EXIT_DONE;
}
