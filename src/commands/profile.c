/* profile.c - access, branches and profile. */
#include "commands/command.h"

const Command profile_commands[] = {
    {0},
};
