/* prompt.h - the debugger's own commands, called words here: one table, as cutor's commands are.
 * A handler writes to the screen and to `json`, and returns FALSE only for bad input. */
#pragma once
#include "commands/command.h"
#include "view/debug/debug.h"
#include "workspace/launch.h"

/* An expression that is printed at every stop. */
typedef struct {
    char *text;
    Radix radix;
} Display;

typedef struct {
    Workspace *workspace;
    Screen *screen;
    Launch *launch;
    Subject subject;
    Debugger *debugger;
    GArray *displays;
    int listed; /* the last line that `list` showed since the last stop, or 0 */
    gboolean done;

    /* Of the word that is running. */
    const struct DebugWord *word;
    const char *name; /* as it was typed */
    const char *text; /* what follows it */
    Radix radix;      /* it ended in /x or /t */
    json_t *json;
} Prompt;

typedef gboolean WordHandler(Prompt *prompt, GError **error);

typedef struct DebugWord {
    const char *names; /* with spaces between them, its own first */
    WordHandler *handler;
    const char *usage, *help; /* NULL for one that another's row describes */
    Goal goal;
    int direction; /* of a word that moves: 1 or -1. An empty line repeats such a word */
} DebugWord;

/* words.c */
const DebugWord *debug_word_find(const char *name); /* or NULL */
gboolean debug_word_unknown(const char *name, GError **error);
GStrv debug_word_names(void); /* without the short forms */
/* Runs a line that starts with `word`. */
gboolean prompt_run(Prompt *prompt, const DebugWord *word, const char *line, GError **error);
/* The first word of a line: in lower case, up to a space, "/", "=" or "(". */
char *line_first_word(const char *line);
/* prompt->text as a whole number; *number is left alone if there is no text. */
gboolean prompt_number(const Prompt *prompt, int least, int most, int *number, GError **error);
/* Fails if no expression follows the word. */
gboolean prompt_needs_text(const Prompt *prompt, GError **error);

/* move.c */
WordHandler word_move, word_until, word_restart, word_switch, word_finding, word_frame;
void prompt_show_stop(Prompt *prompt);

/* look.c */
WordHandler word_print, word_whatis, word_display, word_undisplay, word_locals, word_backtrace,
    word_list, word_info;

/* breakpoints.c */
WordHandler word_break, word_watch, word_condition, word_enable, word_delete, word_clear,
    word_breakpoints;
