/* advice.h - what cutor can add to a compiler's messages. */
#pragma once
#include "base/error.h"
#include "compile/toolchain.h"

/* Appends a line for each error in `log` that cutor knows the cause of. */
void advice_append(GString *out, const char *log, const Toolchain *toolchain);

/* The code of a failure with this log: _UNSUPPORTED or _MISSING if the source is not at fault. */
CutorError advice_error(const char *log, const Toolchain *toolchain);
