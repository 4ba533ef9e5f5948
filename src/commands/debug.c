/* debug.c - debug. */
#include "commands/command.h"

const Command debug_commands[] = {
    {0},
};
