/* outdated.h - old course code: what CUDA has dropped, and today's form of it. */
#pragma once
#include "compile/flags.h"

/* Appends a line for each outdated flag, and each outdated name in the files, with today's form. */
void outdated_note(GString *notes, const Flags *flags, const GPtrArray *files);

/* For each dropped function that the `log` of a failed compile says is undefined, adds a definition
 * to `command` and a line to `notes`. Returns whether the command is worth running again. */
gboolean outdated_supply(GPtrArray *command, const char *log, GString *notes);
