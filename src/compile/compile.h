/* compile.h - CUDA C++ to PTX, with whichever compiler the machine has.
 * Nothing is looked for or loaded until the first compile that misses the cache. */
#pragma once
#include <glib.h>

typedef enum {
    COMPILE_FAITHFUL,  /* -G: every access as written, with DWARF */
    COMPILE_OPTIMISED, /* -lineinfo: what a GPU runs */
} CompileBuild;

typedef struct {
    /* The name that diagnostics and the PTX's .file give the source, exactly as spelt here.
     * #include "..." looks in its folder. With `text` it need not exist. */
    const char *path;
    const char *text;         /* the source, or NULL to read `path` */
    const char *const *flags; /* NULL, or ends with NULL; must pass compile_check_flags */
    const char *instance;     /* NULL, or a template kernel to instantiate: "vecadd<int>" */
    CompileBuild build;
    /* NULL, or the one folder from which, besides the toolkit's and the system's headers, the
     * source may include. Anything else is refused, and no text of it is shown. */
    const char *confine;
} CompileRequest;

typedef struct {
    char *ptx;
    char *warnings; /* as the compiler's errors are shown; "" for none */
    char *symbol;   /* the .entry name of the request's instance, else NULL */
    char **files;   /* the user's headers that were included, as absolute paths */
} Compiled;

/* Fails with CUTOR_ERROR_COMPILE (the message shows each error with its source line, and has no
 * control codes), _MISSING (no compiler), _INPUT or _INTERRUPTED. Results are cached on disk. */
Compiled *compile_ptx(const CompileRequest *request, GError **error);
void compiled_free(Compiled *compiled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compiled, compiled_free)

/* Accepts only flags that cannot start a program or write a file: -D, -U, -I, -std, -arch,
 * -use_fast_math, -fmad and their like. The message names the refused flag. */
gboolean compile_check_flags(const char *const *words, GError **error);

/* A source file as the compiler is given it: UTF-8, no BOM, lines ending in \n. */
char *compile_read_source(const char *path, GError **error);
