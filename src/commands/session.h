/* session.h - runs commands against a workspace and reports them to a screen.
 * A Session owns none of what it points to, so a lesson or a lab makes one on its stack with
 * session_nested and changes the fields that it needs. */
#pragma once
#include "view/json.h"
#include "view/numbers.h"
#include "view/screen.h"
#include "workspace/workspace.h"

/* Exit statuses, worst last. */
typedef enum {
    STATUS_OK,
    STATUS_FAILED,    /* an error finding, FAILED, a failed expect, less than full marks */
    STATUS_BAD_INPUT, /* bad usage, bad input, a compile error, Ctrl-C: a script stops */
} Status;

#define SESSION_MORE_PROMPT "  ...> " /* for the rest of a statement */

typedef struct Session Session;
struct Session {
    Workspace *workspace;
    Screen *screen; /* silent under --json */
    Screen *errors; /* bad input and progress */

    /* If set, gets each command's JSON object, borrowed. Under --json it prints it. */
    void (*on_result)(json_t *result, gpointer data);
    gpointer result_data;

    /* The next line of standard input, to g_free, or NULL at its end. May itself be NULL. */
    char *(*read_line)(const char *prompt);
    /* Opens a file in the user's editor and waits; NULL if nobody is there. */
    gboolean (*edit)(const char *path, GError **error);
    gboolean interactive; /* a person is typing: bad input stops nothing */

    /* The commands come from a file that a stranger may have written, so they cannot start a
     * program or write outside the working folder. */
    gboolean confined;
    const char *folder; /* files to read are looked for here, then in the working folder; or NULL */
    const char *origin; /* the script's name, for error messages; or NULL */

    gboolean whole_text; /* as with `origin`, no further line is read to finish a statement */

    Status status; /* the worst so far */
    gboolean quit; /* `quit` was given */

    Session *parent;

    /* Private. */
    struct Script *script; /* the commands still to run */
    int line;              /* of the running command, in the script */
    guint failures;        /* commands that failed, less those that `expect finding` excused */
    guint unexcused;       /* a bit for each kind of error that makes the last launch a failure */
};

/* A session like `parent` (input, on_result, confinement) on another workspace and screen. Its
 * errors go to that screen too, unless it is the parent's. Its status starts at STATUS_OK. */
Session session_nested(Session *parent, Workspace *workspace, Screen *screen);

/* Runs a line or a whole script, up to the first bad input, and returns its worst status. If the
 * text ends inside CUDA code, the rest is read with session_read_line. */
Status session_run(Session *session, const char *text);

/* Runs one command whose name and arguments are already apart, as on the command line. */
Status session_run_words(Session *session, char **words);

/* For a prompt inside a command (lesson, debug): the running script's next command, or else the
 * next line of input. To g_free; NULL at the end. Ctrl-C at the prompt gives NULL too. */
char *session_read_line(Session *session, const char *prompt);

/* Hands a result to on_result, for commands that give several. Sets `command` and `ok`. */
void session_emit(Session *session, const char *command, gboolean ok, json_t *result);

/* Reports bad input as a command's would be (text, JSON and status). `command` names it in JSON. */
Status session_report_error(Session *session, const char *command, const GError *error);

/* The path of a file to read: `~` is expanded and `folder` tried. */
char *session_input_path(const Session *session, const char *path);
/* The path of a file to write, or an error if the session is confined and it leads outside. */
char *session_output_path(const Session *session, const char *path, GError **error);
