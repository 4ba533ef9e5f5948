/* host.h - what a lesson needs from the shell that it runs in. */
#pragma once
#include "view/screen.h"
#include "workspace/workspace.h"

#include <jansson.h>

/* Worst last, as exit statuses are. */
typedef enum {
    OUTCOME_OK,
    OUTCOME_FAILED,
    OUTCOME_REFUSED, /* bad input */
} Outcome;

/* Commands from the lesson's file. They must be confined, and read no input. */
typedef struct {
    const char *text;
    Workspace *workspace;
    Screen *screen;
    const char *folder; /* the lesson's own, for files to read */
    json_t *results;    /* an array that gets each command's JSON; or NULL */
} LessonScript;

typedef struct {
    Screen *screen;
    const Settings *settings;
    gboolean interactive;
    void *data;

    Outcome (*run_script)(const LessonScript *script, void *data);
    /* What the student typed, which is run and reported as at the shell's own prompt. */
    void (*run_typed)(const char *text, Workspace *workspace, void *data);
    /* To g_free; NULL at the end of input. */
    char *(*read_line)(const char *prompt, Workspace *workspace, void *data);
    gboolean (*is_command)(const char *word);
    /* Takes a finished JSON object, borrowed. NULL if nobody reads JSON. */
    void (*emit)(json_t *object, void *data);
} LessonHost;
