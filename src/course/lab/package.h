/* package.h - folders and archives that an instructor makes of a lab. None replaces what exists. */
#pragma once
#include "course/lab/lab.h"

/* A small, sound lab to start from. */
gboolean package_new(const char *folder, GError **error);

/* The lab for students: without its solution, its proof, or its hidden checks and their data. */
gboolean package_student_copy(const Lab *lab, const char *folder, GError **error);

/* These two carry cutor's release tarball, since the machine that grades has no cutor. With
 * `tarball` NULL, an uninstalled cutor makes its own. */
gboolean package_gradescope(const Lab *lab, const char *zip, const char *tarball, GError **error);
gboolean package_classroom(const Lab *lab, const char *folder, const char *tarball, GError **error);
