/* libfuzzer.c - libFuzzer's entry point. One program holds every target; FUZZ_TARGET picks one. */
#include "targets.h"

int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size) {
    const char *name = g_getenv("FUZZ_TARGET");
    if (!name || !fuzz_run(name, bytes, size))
        g_error("set FUZZ_TARGET to one of the names in tests/fuzz/targets.h");
    return 0;
}
