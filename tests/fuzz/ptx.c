/* ptx.c - the text as a PTX module. */
#include "targets.h"

#include "ptx/module.h"

void fuzz_ptx(const char *text, size_t size G_GNUC_UNUSED) {
    g_autoptr(GError) error = NULL;
    g_autoptr(PtxModule) module = ptx_parse(text, &error);
    g_assert_true(!module != !error);
}
