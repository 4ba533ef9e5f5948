/* path.c - the course path. */
#include "course/path.h"
#include "base/paths.h"

static void add_folder(GPtrArray *folders, const char *path) {
    g_autofree char *folder = g_canonicalize_filename(path, NULL);
    if (g_file_test(folder, G_FILE_TEST_IS_DIR) &&
        !g_ptr_array_find_with_equal_func(folders, folder, g_str_equal, NULL))
        g_ptr_array_add(folders, g_steal_pointer(&folder));
}

GStrv course_folders(const char *kind) {
    GPtrArray *folders = g_ptr_array_new();
    const char *path = g_getenv("CUTOR_COURSE_PATH");
    g_auto(GStrv) courses = g_strsplit(path ? path : "", ":", -1);
    for (char **course = courses; *course; course++) {
        g_autofree char *folder = g_build_filename(*course, kind, NULL);
        if (**course)
            add_folder(folders, folder);
    }
    g_autofree char *shipped = paths_source(kind);
    add_folder(folders, shipped);
    g_ptr_array_add(folders, NULL);
    return (GStrv)g_ptr_array_free(folders, FALSE);
}
