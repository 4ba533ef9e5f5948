/* submission.c - finds a submission's source, and names the students of a class. */
#include "course/lab/submission.h"

#include "base/error.h"
#include "compile/compile.h"
#include "compile/confine.h"
#include "course/lab/files.h"

#include <string.h>

enum {
    LONGEST_NAME = 200, /* bytes, so that it can name a file */
};

static gboolean is_cuda(G_GNUC_UNUSED const Lab *lab, const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, ".cu") == 0;
}

static gboolean is_named_after(const Lab *lab, const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *wanted = g_strconcat(lab->name, ".cu", NULL);
    return g_ascii_strcasecmp(name, wanted) == 0;
}

static gboolean has_entry_point(const Lab *lab, const char *path) {
    g_autofree char *text = is_cuda(lab, path) ? compile_read_source(path, NULL) : NULL;
    if (!text || !lab->signature)
        return text && g_regex_match_simple("\\bint\\s+main\\s*\\(", text, 0, 0);
    g_autoptr(GPtrArray) kernels = scan_kernels(text);
    for (guint i = 0; i < kernels->len; i++)
        if (g_str_equal(((ScanKernel *)kernels->pdata[i])->name, lab_kernel(lab)->name))
            return TRUE;
    return FALSE;
}

static char *source_in_folder(const Lab *lab, const char *folder, GError **error) {
    static gboolean (*const ways[])(const Lab *, const char *) = {is_named_after, has_entry_point,
                                                                  is_cuda};
    g_autoptr(GPtrArray) files = files_under(folder, error);
    if (!files)
        return NULL;
    guint count = 0;
    for (gsize way = 0; way < G_N_ELEMENTS(ways); way++) {
        const char *found = NULL;
        count = 0;
        for (guint i = 0; i < files->len; i++)
            if (ways[way](lab, files->pdata[i])) {
                found = files->pdata[i];
                count++;
            }
        if (count == 1)
            return g_strdup(found);
    }
    if (count == 0)
        fail(error, CUTOR_ERROR_INPUT, "the submission holds no .cu file; hand in %s.cu",
             lab->name);
    else
        fail(error, CUTOR_ERROR_INPUT,
             "the submission holds %u .cu files; the one to grade must be the only %s.cu", count,
             lab->name);
    return NULL;
}

char *submission_source(const Lab *lab, const char *submission, GError **error) {
    if (g_file_test(submission, G_FILE_TEST_IS_SYMLINK) && path_is_within(submission, lab->folder))
        fail(error, CUTOR_ERROR_INPUT, "%s is a link to one of the lab's own files", submission);
    else if (g_file_test(submission, G_FILE_TEST_IS_DIR))
        return source_in_folder(lab, submission, error);
    else if (g_regex_match_simple("\\.(zip|tar|tgz|gz|7z|rar)$", submission,
                                  G_REGEX_CASELESS | G_REGEX_RAW, 0))
        fail(error, CUTOR_ERROR_UNSUPPORTED, "%s is an archive: unpack it, and grade the folder",
             submission);
    else
        return g_strdup(submission);
    return NULL;
}

static GStrv parts_of(const char *submission) {
    g_autofree char *path = g_canonicalize_filename(submission, NULL);
    if (is_cuda(NULL, path))
        *strrchr(path, '.') = '\0';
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
