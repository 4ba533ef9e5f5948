/* inspect.c - partials, shuffles, shared and threads. */
#include "commands/command.h"

const Command inspect_commands[] = {
    {0},
};
