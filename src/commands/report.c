/* report.c - report. */
#include "commands/command.h"

const Command report_commands[] = {
    {0},
};
