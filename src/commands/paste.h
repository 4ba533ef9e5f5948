/* paste.h - text as it comes from slides, web pages and other systems, made plain. */
#pragma once
#include <glib.h>

/* Appends `text` without prompts, a BOM or typeset signs, each line ended by one newline. */
void paste_append(GString *plain, const char *text);
