/* outdated.h - old course code: what CUDA has dropped, and today's form of it. */
#pragma once
#include "compile/flags.h"

/* Appends a line for each outdated flag, and each outdated name in the files, with today's form. */
void outdated_note(GString *notes, const Flags *flags, const GPtrArray *files);
