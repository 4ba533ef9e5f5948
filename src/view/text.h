/* text.h - measuring and cleaning text that may hold any bytes. */
#pragma once
#include <glib.h>

/* The columns that a character takes in a terminal, and that text does. */
int character_width(gunichar character);
int text_width(const char *text);

/* A copy that is valid UTF-8 and has no control codes but "\n" and "\t". */
char *text_clean(const char *text);
