/* pointers.h - pointers' types, and their values as a student can read them. */
#pragma once
#include "analysis/debug/walk.h"
#include "base/words.h"

/* It lives as long as the debugger. */
const CType *pointer_type(const Debuggee *debuggee, const CType *target);

/* "&in[5]" if the address lies in an array of the launch; else in hexadecimal. */
Word pointer_text(const LaunchInfo *launch, guint64 address, const CType *target);
