/* source.h - source text on its way to a compiler. */
#pragma once
#include <glib.h>

/* The text behind a #line, so that a copy of it goes by the name `path`. */
GString *source_named(const char *path, const char *text);

/* nvcc hands paths to a shell, and splits them at commas. Whether this one would come through. */
gboolean source_path_is_plain(const char *path);

/* Makes `link` lead to the folder of `path`, so that the compiler reaches it by a plain name. */
void source_link_folder(const char *path, const char *link);
/* Makes the paths in `text` that go through that link the user's own again. */
void source_restore_folder(GString *text, const char *path, const char *link);
