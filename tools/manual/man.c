#include "manual.h"

/* Text that roff leaves as it is, and that can be pasted into a shell. */
static void print_span(FILE *out, span text)
{
    for (size_t i = 0; i < text.size; i++) {
        const char c = text.data[i];
        if (c == '.' && (i == 0 || text.data[i - 1] == '\n'))
            fputs("\\&", out);
        const char *escape = c == '\\'   ? "\\e"
                             : c == '-'  ? "\\-"
                             : c == '\'' ? "\\(aq"
                             : c == '`'  ? "\\(ga"
                             : c == '~'  ? "\\(ti"
                                         : NULL;
        fwrite(escape ? escape : &c, 1, escape ? strlen(escape) : 1, out);
    }
}

static void print_between(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    print_span(out, span_of(text));
    fputs(after, out);
}

static void print_title(FILE *out, const char *suffix, const char *summary)
{
    const char *page = *suffix ? "orcplan\\-" : "orcplan";
    fprintf(out, ".TH %s%s 1 \"\" \"orcplan " ORCPLAN_VERSION "\"\n.nh\n.ad l\n.SH NAME\n%s%s", page, suffix,
            page, suffix);
    print_between(out, " \\- ", summary, "\n");
}

static void print_example(FILE *out, const char *example)
{
    print_between(out, ".SH EXAMPLE\n.EX\n", example, "\n.EE\n");
}

static void print_group(FILE *out, const char *title)
{
    print_between(out, ".SS ", title, "\n");
}

static void print_option(FILE *out, const option_spec *option)
{
    print_between(out, ".TP\n\\fB\\-\\-", option->name, "\\fR");
    if (option->argument)
        print_between(out, " \\fI", option->argument, "\\fR");
    print_between(out, "\n", option->help, "\n");
}

void man_command(FILE *out, const command *self)
{
    print_title(out, self->name, self->summary);
    fprintf(out, ".SH SYNOPSIS\n.B orcplan %s\n", self->name);
    print_between(out, "[OPTION...] ", self->operands, "\n.SH OPTIONS\n");
    each_option(out, self, print_group, print_option);
    print_example(out, self->example);
    fputs(".SH SEE ALSO\n.BR orcplan (1),\nfor the exit statuses.\n", out);
}

void man_overview(FILE *out)
{
    print_title(out, "", "Predict and explain how many mappers Hive will launch");
    fputs(".SH SYNOPSIS\n.B orcplan\nCOMMAND [OPTION...] OPERAND...\n"
          ".SH DESCRIPTION\n"
          "orcplan tells how many mappers Hive will launch for a table, why, and what would change it.\n"
          "It reads only listings and ORC tails, and never writes to a warehouse.\n"
          "Results go to standard output; progress and diagnostics go to standard error.\n",
          out);
    print_example(out, commands[0]->example);
    fputs(".SH COMMANDS\n", out);
    for (const command *const *each = commands; *each; each++) {
        fprintf(out, ".TP\n.BR orcplan\\-%s (1)\n", (*each)->name);
        print_between(out, "", (*each)->summary, ".\n");
    }
    fputs(".SH EXIT STATUS\nThe first that applies. With 3 and 4, the results are still written.\n"
          ".IP 2\nBad usage or settings.\n.IP 1\nFailed.\n.IP 4\nA gate was exceeded.\n"
          ".IP 3\nDone, but some files had problems.\n.IP 0\nDone.\n"
          ".SH SEE ALSO\n.BR orcplan\\-gen (1),\nand the manual in\n.I share/doc/orcplan\nunder the same "
          "prefix.\n",
          out);
}

void man_generator(FILE *out, span help)
{
    print_title(out, "gen", "Write a warehouse of sparse ORC files to plan");
    fputs(".SH DESCRIPTION\n.EX\n", out);
    print_span(out, help);
    fputs(".EE\n.SH SEE ALSO\n.BR orcplan (1)\n", out);
}
