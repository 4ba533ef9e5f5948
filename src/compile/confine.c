/* confine.c - judged after the compile, from the files that the compiler opened: a macro or a link
 * can make an #include name anything. The message names no such file and quotes none. */
#include "compile/confine.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

gboolean path_is_within(const char *path, const char *folder) {
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *root = realpath(folder, NULL);
    return real && root && g_str_has_prefix(real, root) &&
           (real[strlen(root)] == '/' || g_str_equal(real, root));
}

gboolean confine_refuse(const char *source, const char *confine, GError **error) {
    if (g_file_test(confine, G_FILE_TEST_IS_REGULAR))
        return fail(error, CUTOR_ERROR_COMPILE,
                    "%s refers to a file outside itself\n"
                    "A single file may include only the headers of CUDA and the system.\n"
                    "For headers of your own, put everything in one folder and give that.",
                    source);
    return fail(error, CUTOR_ERROR_COMPILE,
                "%s refers to a file outside its own folder; only its own headers and those of "
                "CUDA and the system may be included",
                source);
}

gboolean confine_check(const CacheInputs *inputs, const char *confine, const char *source,
                       GError **error) {
    for (guint i = 0; confine && i < inputs->own->len; i++)
        if (!path_is_within(inputs->own->pdata[i], confine))
            return confine_refuse(source, confine, error);
    return TRUE;
}
