/* orcplan-manual DIRECTORY GENERATOR-HELP: fills DIRECTORY/man1 and DIRECTORY/completions. Not installed. */
#include <err.h>
#include <limits.h>

#include "base/lines.h"
#include "manual.h"

/* Points stdout at a new file, once the one before is safely written. */
static FILE *start_file(const char *directory, const char *stem, const char *name, const char *suffix)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s%s%s", directory, stem, name, suffix);
    if (fflush(stdout) != 0 || !freopen(path, "w", stdout))
        err(EXIT_FAILURE, "%s", path);
    return stdout;
}

int main(int count, char **arguments)
{
    if (count != 3)
        errx(EXIT_FAILURE, "usage: orcplan-manual DIRECTORY GENERATOR-HELP");
    const char *directory = arguments[1];
    arena memory = { 0 };
    span help;
    orcplan_error error;
    if (lines_read_all(arguments[2], LINE_LIMIT_BYTES, &memory, &help, &error) != ORCPLAN_OK)
        errx(EXIT_FAILURE, "%s", error.message);

    completion_for_orcplan(start_file(directory, "completions/", "orcplan", ""));
    completion_for_generator(start_file(directory, "completions/", "orcplan-gen", ""));
    man_generator(start_file(directory, "man1/orcplan-", "gen", ".1"), help);
    for (const command *const *each = commands; *each; each++)
        man_command(start_file(directory, "man1/orcplan-", (*each)->name, ".1"), *each);
    man_overview(start_file(directory, "man1/", "orcplan", ".1"));
    arena_free(&memory);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
