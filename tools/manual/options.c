#include "manual.h"

void each_option(FILE *out, const command *self, void (*on_group)(FILE *, const char *title),
                 void (*on_option)(FILE *, const option_spec *))
{
    char formats[64];
    format_list(self->formats, formats, sizeof formats);
    for (const option_group *group = self->groups; group->options; group++) {
        if (group->title && on_group)
            on_group(out, group->title);
        if (group == self->groups)
            on_option(out, &(option_spec){ .name = "format",
                                           .argument = formats,
                                           .help = "How to print the result; text unless given." });
        for (const option_spec *option = group->options; option->name; option++)
            on_option(out, option);
    }
}
