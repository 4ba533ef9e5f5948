/* path.h - where lessons and labs are looked for.
 * A course is a folder that holds lessons/NAME.md and labs/NAME/. $CUTOR_COURSE_PATH lists courses,
 * with colons between them. They come before cutor's own, so a course can replace one by name. */
#pragma once
#include <glib.h>

/* The existing folders called `kind` ("lessons" or "labs"), in search order, as absolute paths. */
GStrv course_folders(const char *kind);
