/* profile.c - access, branches and profile. */
#include "commands/command.h"

const LaunchCount launch_counts[] = {
    {0},
};

const Command profile_commands[] = {
    {0},
};
