#pragma once

#include "cli/options.h"

void print_overview(FILE *out);
void print_command_help(FILE *out, const command *self);
