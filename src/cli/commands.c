#include "cli/options.h"

extern const command plan_command;
extern const command inspect_command;
extern const command group_command;

const command *const commands[] = {
    &plan_command,
    &inspect_command,
    &group_command,
    NULL,
};
