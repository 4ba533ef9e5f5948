/* patch.h - a diff, from a lesson or a lab's proof, applied to a kernel's text. */
#pragma once
#include <glib.h>

/* Lines start with `-`, `+` or a space, and a line starting with `@@` parts two changes. Each
 * change must fit in exactly one place; spaces at either end of a line do not count. */
char *patch_apply(const char *source, const char *diff, GError **error);
