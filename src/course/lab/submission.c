/* submission.c - a folder is searched in several ways, until one of them finds just one file. */
#include "course/lab/submission.h"

#include "base/error.h"
#include "compile/compile.h"
#include "compile/confine.h"
#include "course/files.h"

#include <string.h>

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
