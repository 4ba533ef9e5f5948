/* headers.c - under -H, every compiler prints each header that it opens, behind a dot for each
 * level of nesting. gcc then lists those that lack an include guard, which is noise and is dropped
 * too. */
#include "compile/headers.h"

#include <stdlib.h>
#include <string.h>

static void add_once(GPtrArray *paths, const char *path) {
    if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_ptr_array_add(paths, g_strdup(path));
}

/* The path as it was spelt is kept: it shows a link that comes to lead elsewhere. */
static void add_header(const char *path, const Toolchain *toolchain, CacheInputs *inputs) {
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *absolute =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    g_autofree char *real = realpath(path, NULL);
    add_once(real && toolchain_owns_header(toolchain, real) ? inputs->other : inputs->own,
             absolute);
}

void headers_take(GString *log, const Toolchain *toolchain, CacheInputs *inputs) {
    g_auto(GStrv) lines = g_strsplit(log->str, "\n", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_string_truncate(log, 0);
    for (char **line = lines; *line; line++) {
        gsize depth = strspn(*line, ".");
        if (depth && (*line)[depth] == ' ') {
            char *path = *line + depth + 1;
            /* clang escapes the bytes that are not ASCII */
            g_autofree char *plain =
                toolchain->kind == TOOLCHAIN_CLANG ? g_strcompress(path) : g_strdup(path);
            if (g_hash_table_add(seen, path))
                add_header(plain, toolchain, inputs);
        } else if (**line && !g_str_has_prefix(*line, "Multiple include guards") &&
                   !g_file_test(*line, G_FILE_TEST_IS_REGULAR)) {
            g_string_append_printf(log, "%s\n", *line);
        }
    }
}

static void add_if_absent(CacheInputs *inputs, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        add_once(inputs->other, path);
}

void headers_add_shadows(CacheInputs *inputs, const Flags *flags, const char *source) {
    g_autofree char *beside = g_path_get_dirname(source);
    for (guint i = 0; i < inputs->own->len; i++) {
        g_autofree char *name = g_path_get_basename(inputs->own->pdata[i]);
        add_if_absent(inputs, beside, name);
        for (guint k = 0; k < flags->source->len; k++) {
            const char *flag = flags->source->pdata[k];
            if (g_str_has_prefix(flag, "-I"))
                add_if_absent(inputs, flag + strlen("-I"), name);
        }
    }
}
