/* replace.c - GLib writes a temporary file and renames it. Its errors name that file, which the
 * user never asked for, so only their cause is passed on. */
#include "base/replace.h"

#include "base/error.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

gboolean file_replace(const char *path, const char *data, gsize size, GError **error) {
    GStatBuf status = {.st_mode = S_IFREG | 0666};
    if (g_stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(error, CUTOR_ERROR_INPUT, "cannot save %s: it is not an ordinary file", path);
    /* A rename asks only the folder's leave, and would put the new file in a link's place. */
    if (!(status.st_mode & 0222))
        return fail(error, CUTOR_ERROR_INPUT, "cannot save %s: it is read-only. Try another name",
                    path);
    g_autofree char *target = realpath(path, NULL);
    g_autoptr(GError) failure = NULL;
    if (g_file_set_contents_full(target ? target : path, data, (gssize)size,
                                 G_FILE_SET_CONTENTS_CONSISTENT, (int)(status.st_mode & 0777),
                                 &failure))
        return TRUE;
    const char *colon = g_strrstr(failure->message, ": ");
    return fail(error, CUTOR_ERROR_INPUT, "cannot save %s: %s", path,
                failure->code == G_FILE_ERROR_NOENT ? "its folder does not exist"
                : colon                             ? colon + strlen(": ")
                                                    : failure->message);
}
