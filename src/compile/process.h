/* process.h - running a compiler: its command line and its output. */
#pragma once
#include "compile/scratch.h"

/* A command is a GPtrArray that owns its strings. command_add's list ends with NULL. */
GPtrArray *command_new(const char *program);
void command_add(GPtrArray *command, ...) G_GNUC_NULL_TERMINATED;
void command_extend(GPtrArray *command, const GPtrArray *words);
/* The words with a NULL after them. The list is to g_free; the words stay the command's. */
char **command_argv(const GPtrArray *command);

typedef struct {
    const Scratch *scratch; /* takes the program's temporary files */
    gboolean limited;       /* bound its time and memory, for source that a stranger wrote */
    gboolean succeeded;     /* set by process_run */
    GString *log;           /* the caller's; receives standard output and error */
} Process;

/* FALSE if the program cannot start, passes a limit, or is stopped by Ctrl-C. */
gboolean process_run(Process *process, const GPtrArray *command, GError **error);
