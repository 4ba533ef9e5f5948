/* source.h - source text on its way to a compiler. */
#pragma once
#include <glib.h>

/* The text behind a #line, so that a copy of it goes by the name `path`. */
GString *source_named(const char *path, const char *text);
