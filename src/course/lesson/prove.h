/* prove.h - `lesson check`: runs a lesson unseen, and proves what its author relies on. */
#pragma once
#include "course/lesson/stage.h"

/* Writes a line for each question, task and problem, and returns the same as JSON:
 * {"lesson", "steps", "answers": [...], "tasks": N, "problems": ["file:line: ...", ...]}. */
json_t *lesson_prove(const Lesson *lesson, const LessonHost *host);
