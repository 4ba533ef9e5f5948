/* process.h - running a compiler: its command line, its scratch folder and its output. */
#pragma once
#include <glib.h>

/* A command is a GPtrArray that owns its strings. command_add's list ends with NULL. */
GPtrArray *command_new(const char *program);
void command_add(GPtrArray *command, ...) G_GNUC_NULL_TERMINATED;
void command_extend(GPtrArray *command, const GPtrArray *words);

/* The path of a private temporary folder, which scratch_free removes with all that is in it. */
typedef char Scratch;
Scratch *scratch_new(GError **error);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

typedef struct {
    const Scratch *scratch; /* takes the program's temporary files */
    gboolean limited;       /* bound its time and memory, for source that a stranger wrote */
    gboolean succeeded;     /* set by process_run */
    GString *log;           /* the caller's; receives standard output and error */
} Process;

/* FALSE if the program cannot start, passes a limit, or is stopped by Ctrl-C. */
gboolean process_run(Process *process, const GPtrArray *command, GError **error);
