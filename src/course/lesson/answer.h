/* answer.h - a question's answer, taken from the live run, and the student's guess at it.
 * Both are JSON: a number, true or false, a word, or a list of these. */
#pragma once
#include "course/lesson/lesson.h"
#include "workspace/workspace.h"

#include <jansson.h>

/* `result` is the JSON of the question's last command, or NULL. */
json_t *answer_compute(const Part *question, Workspace *workspace, json_t *result, GError **error);

/* Reads yes or no, numbers or arithmetic ("10 + 24"), or else a word. NULL if it is none. */
json_t *answer_read(const char *text);

/* Whether the guess is of the kind that the question asks for, right or wrong. */
gboolean answer_is_comparable(const json_t *truth, const json_t *guess);
gboolean answer_agrees(AnswerKind kind, const json_t *truth, const json_t *guess);

char *answer_text(const json_t *answer);
/* "a number", "yes or no", ... */
const char *answer_form(const json_t *truth);
