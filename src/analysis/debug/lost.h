/* lost.h - assignments that the source makes and the debug information does not know of. */
#pragma once
#include "analysis/debug/stack.h"
#include "analysis/subject.h"

/* A line of the frame's function, before the present one, that sets `name`; or 0. It is for a name
 * that the debug information lacks altogether. */
int lost_variable(const Subject *subject, const Frame *frame, const char *name);

/* A line that may have given the variable a value by now, of which there is no record; or 0. */
int lost_assignment(const Subject *subject, const PtxModule *module, const Frame *frame,
                    const SourceVariable *variable);
