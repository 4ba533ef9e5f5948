/* explain.c - explain. */
#include "commands/command.h"

const Command explain_commands[] = {
    {0},
};
