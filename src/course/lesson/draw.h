/* draw.h - how a lesson looks. */
#pragma once
#include "course/lesson/lesson.h"
#include "course/passage.h"

/* ── Strides ──────── ●●●○○○○  step 3 of 7 ── */
void draw_step_rule(Screen *screen, const Lesson *lesson, guint step);
void draw_aside(Screen *screen, const Aside *aside);
/* A command that the lesson is about to run. */
void draw_command(Screen *screen, const char *command);
