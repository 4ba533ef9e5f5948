/* habits.h - from a line to its command, allowing for what people type out of habit.
 * What can mean only one thing (`exit`, `print(x)`) works; anything else gets a pointer. */
#pragma once
#include "commands/command.h"

/* Moves *text past the command's name. */
const Command *habits_find(Workspace *workspace, const char **text, GError **error);
