/* lesson.c - lesson. */
#include "commands/command.h"

const Command lesson_commands[] = {
    {0},
};
