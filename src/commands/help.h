/* help.h - what `help` knows beyond the commands. */
#pragma once
#include "commands/command.h"

/* Rows without a handler or a usage. */
extern const Command help_topics[];
