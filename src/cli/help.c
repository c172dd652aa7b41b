#include "cli/help.h"

#include "report/text.h"

enum { HELP_COLUMN = 28 };

void print_overview(FILE *out)
{
    fputs("orcplan tells how many mappers Hive will launch for a table, why, and what would change it.\n\n"
          "Usage: orcplan COMMAND [OPTION...] OPERAND...\n\n",
          out);
    text_heading(out, "Commands");
    for (const command *const *each = commands; *each; each++)
        fprintf(out, "  %-9s %s\n", (*each)->name, (*each)->summary);
    fputc('\n', out);
    text_heading(out, "Example");
    fprintf(out, "  %s\n\n", commands[0]->example);
    fputs("orcplan COMMAND --help lists a command's options, and orcplan --version names the release.\n"
          "Exit status: 0 done, 1 failed, 2 bad usage or settings, 3 done with problems, 4 a gate was "
          "exceeded.\n",
          out);
}

static void print_option(FILE *out, const char *name, const char *argument, const char *help)
{
    char lead[128];
    const int size = snprintf(lead, sizeof lead, "  --%s %s", name, argument ? argument : "");
    if (size >= HELP_COLUMN - 1)
        fprintf(out, "%s\n", lead);
    const int kept = size < HELP_COLUMN - 1 ? size : 0;
    snprintf(lead + kept, sizeof lead - (size_t)kept, "%*s", HELP_COLUMN - kept, "");
    text_paragraph(out, lead, help);
}

void print_command_help(FILE *out, const command *self)
{
    fprintf(out, "Usage: orcplan %s [OPTION...] %s\n\n%s.\n\n", self->name, self->operands, self->summary);
    text_heading(out, "Example");
    fprintf(out, "  %s\n", self->example);
    for (const option_group *group = self->groups; group->options; group++) {
        if (group->title) {
            fputc('\n', out);
            text_heading(out, "%s", group->title);
        }
        if (group == self->groups) {
            char formats[64];
            format_list(self->formats, formats, sizeof formats);
            print_option(out, "format", formats, "How to print the result; text unless given.");
        }
        for (const option_spec *option = group->options; option->name; option++)
            print_option(out, option->name, option->argument, option->help);
    }
}
