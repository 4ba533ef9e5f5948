/* names.c - each path is cut into its parts, and those at either end that all paths share go. */
#include "course/lab/names.h"

#include <string.h>

enum {
    LONGEST_NAME = 200, /* bytes, so that it can name a file */
};

static GStrv parts_of(const char *submission) {
    g_autofree char *path = g_canonicalize_filename(submission, NULL);
    char *dot = strrchr(path, '.');
    if (dot && g_ascii_strcasecmp(dot, ".cu") == 0)
        *dot = '\0';
    return g_strsplit(path + 1, "/", -1);
}

/* Whether all paths have the same part `index` places from their start or end, and more besides. */
static gboolean all_share(const GPtrArray *paths, guint dropped, guint index, gboolean from_end) {
    const char *shared = NULL;
    for (guint i = 0; i < paths->len; i++) {
        char **parts = paths->pdata[i];
        guint count = g_strv_length(parts);
        if (count <= dropped + index + 1)
            return FALSE;
        const char *part = parts[from_end ? count - 1 - index : index];
        if (shared && !g_str_equal(shared, part))
            return FALSE;
        shared = part;
    }
    return shared != NULL;
}

static char *distinct_name(GHashTable *taken, const char *wanted) {
    g_autofree char *base = g_utf8_make_valid(wanted, MIN((gssize)strlen(wanted), LONGEST_NAME));
    char *name = g_strdup(base);
    for (int copy = 2; !g_hash_table_add(taken, g_utf8_casefold(name, -1)); copy++) {
        g_free(name);
        name = g_strdup_printf("%s (%d)", base, copy);
    }
    return name;
}

GStrv submission_names(char **submissions) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (char **submission = submissions; *submission; submission++)
        g_ptr_array_add(paths, parts_of(*submission));
    guint head = 0, tail = 0;
    while (all_share(paths, 0, head, FALSE))
        head++;
    while (all_share(paths, head, tail, TRUE))
        tail++;
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GStrv names = g_new0(char *, paths->len + 1);
    for (guint i = 0; i < paths->len; i++) {
        char **parts = paths->pdata[i];
        g_autoptr(GString) name = g_string_new(NULL);
        for (guint k = head; k + tail < g_strv_length(parts); k++)
            g_string_append_printf(name, "%s%s", k > head ? "_" : "", parts[k]);
        names[i] = distinct_name(taken, name->str);
    }
    return names;
}
