/* measure.c - bench, sweep, occupancy, timeline and compare. */
#include "commands/command.h"

const Command measure_commands[] = {
    {0},
};
