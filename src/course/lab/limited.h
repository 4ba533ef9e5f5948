/* limited.h - a process that may misbehave, run under limits. They guard against mistakes, and are
 * no sandbox: the process has the user's own rights. */
#pragma once
#include "course/lab/marks.h"

typedef struct {
    const char *name, *value;
} LimitedVariable;

typedef struct {
    const GPtrArray *command;
    const char *scratch;              /* a private folder, for its output and temporary files */
    gboolean in_scratch;              /* which is its working folder too */
    const LimitedVariable *variables; /* to add to its environment, up to a NULL name; or NULL */
    guint cpu_seconds, memory_mib;    /* lowered by limited_run if cutor itself has less */
    guint wall_seconds;               /* for one that waits without computing; 0 for no limit */

    /* Set by limited_run. */
    int status; /* as from waitpid */
    gboolean out_of_time;
    char *output, *errors;
} Limited;

void limited_clear(Limited *child);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Limited, limited_clear)

/* Fails only if it cannot be started, or on Ctrl-C. Whatever it started is ended with it. */
gboolean limited_run(Limited *child, GError **error);

/* Adds a loss, and returns TRUE, if it ended for lack of time or memory. */
gboolean limited_ran_out(const Limited *child, Loss *loss);
