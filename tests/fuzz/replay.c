/* replay.c - gives each target its seeds, and the inputs that once crashed it (cases/NAME).
 * A case fails by crashing, or by a sanitizer's report. */
#include "targets.h"

static guint replay_folder(const char *kind, const char *target) {
    g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "tests/fuzz", kind, target, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    guint count = 0;
    for (const char *name; files && (name = g_dir_read_name(files)); count++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *bytes = NULL;
        size_t size;
        g_test_message("%s", path);
        g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        g_assert_true(fuzz_run(target, bytes, size));
    }
    return count;
}

static void test_target(const void *target) {
    g_assert_cmpuint(replay_folder("seeds", target) + replay_folder("cases", target), >, 0);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
#define X(name) g_test_add_data_func("/fuzz/" #name, #name, test_target);
    FUZZ_TARGETS(X)
#undef X
    return g_test_run();
}
