/* lab.c - lab. */
#include "commands/command.h"

const Command lab_commands[] = {
    {0},
};
