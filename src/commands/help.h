/* help.h - what `help` knows beyond the commands, and the manual that is made from both. */
#pragma once
#include "commands/command.h"

/* Rows without a handler or a usage. */
extern const Command help_topics[];

/* docs/commands.md, to g_free. */
char *manual_markdown(void);
