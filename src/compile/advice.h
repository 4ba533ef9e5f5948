/* advice.h - what cutor can add to a compiler's messages. */
#pragma once
#include "base/error.h"
#include "compile/flags.h"

/* Appends a line for each error in `log` that cutor knows the cause of. */
void advice_append(GString *out, const char *log, const Toolchain *toolchain);

/* The code of a failure with this log: _UNSUPPORTED or _MISSING where the source is not at fault.
 */
CutorError advice_error(const char *log, const Toolchain *toolchain);

/* Appends a line for each outdated flag, and each outdated name in the files, with today's form. */
void advice_on_old_code(GString *out, const Flags *flags, const GPtrArray *files);
