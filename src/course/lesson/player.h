/* player.h - plays a lesson to a student, step by step. */
#pragma once
#include "course/lesson/stage.h"

typedef struct {
    gboolean all;     /* ask nothing, give the model answers, and save no progress */
    guint first_step; /* from 0 */
} PlayOptions;

typedef struct {
    Outcome outcome; /* of the lesson's own commands; the student's do not count */
    guint step;      /* the last one shown, from 0 */
    gboolean finished;
    char *then; /* the lesson that the student asked for next, to g_free; or NULL */
} PlayResult;

/* *error is set only with OUTCOME_REFUSED. */
PlayResult lesson_play(const Lesson *lesson, const LessonHost *host, const PlayOptions *options,
                       GError **error);

/* Asks someone at a terminal whether to play the lesson of this name. Enter says yes. */
gboolean lesson_offer(const LessonHost *host, Workspace *workspace, const char *invitation,
                      const char *name);
