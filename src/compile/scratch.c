/* scratch.c - links inside the folder are removed, and never followed. */
#include "compile/scratch.h"

#include <ftw.h>
#include <stdio.h>

enum {
    OPEN_FOLDERS = 8 /* how many descriptors nftw may hold */
};

Scratch *scratch_new(GError **error) {
    Scratch *scratch = g_dir_make_tmp("cutor-XXXXXX", error);
    if (!scratch)
        g_prefix_error(error, "cutor needs a temporary folder (TMPDIR chooses where): ");
    return scratch;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place) {
    remove(path);
    return 0;
}

void scratch_free(Scratch *scratch) {
    nftw(scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(scratch);
}
