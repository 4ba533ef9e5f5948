/* replace.h - saving a file that the user named. */
#pragma once
#include <glib.h>

/* An older file keeps its permissions, and is replaced only once the new one is whole. A link is
 * followed, and a read-only file refused. */
gboolean file_replace(const char *path, const char *data, gsize size, GError **error);
