#include "manual.h"

/* An option's value is one of the words that its help lists as a|b|c, or else left to bash's file names. */
static void print_values(FILE *out, const option_spec *option)
{
    if (!option->argument)
        return;
    fprintf(out, "        --%s) words='", option->name);
    for (const char *c = option->argument; strchr(option->argument, '|') && *c; c++)
        fputc(*c == '|' ? ' ' : *c, out);
    fputs("' ;;\n", out);
}

static void print_name(FILE *out, const option_spec *option)
{
    fprintf(out, " --%s", option->name);
}

void completion_for_orcplan(FILE *out)
{
    fputs("# bash completion for orcplan\n"
          "_orcplan() {\n"
          "    local current=${2#=} previous=$3 words=\n"
          "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    case $((COMP_CWORD > 1))${COMP_WORDS[1]} in\n"
          "    0* | 1help) words='--help --version",
          out);
    for (const command *const *each = commands; *each; each++)
        fprintf(out, " %s", (*each)->name);
    fputs("' ;;\n", out);
    for (const command *const *each = commands; *each; each++) {
        fprintf(out, "    1%s)\n        case $previous in\n", (*each)->name);
        each_option(out, *each, NULL, print_values);
        fputs("        *) [[ $current == -* ]] && words='--help", out);
        each_option(out, *each, NULL, print_name);
        fputs("' ;;\n        esac\n        ;;\n", out);
    }
    fputs("    esac\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
          "}\n"
          "complete -o default -F _orcplan orcplan\n",
          out);
}

void completion_for_generator(FILE *out)
{
    fputs(
        "# bash-completion's own function reads the options from --help.\ncomplete -F _longopt orcplan-gen\n",
        out);
}
