/* prose.h - sentences for the student: errors, and paragraphs with `code` in them. */
#pragma once
#include "view/screen.h"

/* Text within a line, with what stands in backticks shown as something to type. */
void view_inline(Screen *screen, Role role, const char *text);

/* Paragraphs, wrapped. A line that starts with two spaces is kept as it is. */
void view_prose(Screen *screen, int indent, const char *text);

/* The first line is the cause, and a line that starts with "try: " lists commands with " · "
 * between them. Any other line is kept as it is. `place` is "script.cutor:3", or NULL. */
void view_error(Screen *screen, const char *place, const GError *error);

/* A compiler's errors or warnings, as they are. */
void view_compiler_log(Screen *screen, const char *log);
