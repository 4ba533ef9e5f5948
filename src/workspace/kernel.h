/* kernel.h - a source file as it was when loaded, and the kernels in it.
 * Neither changes once made (a changed file is loaded afresh), so a launch that holds its kernel
 * can always be replayed. Each build is compiled when first asked for. */
#pragma once
#include "compile/compile.h"
#include "compile/scan.h"
#include "ptx/module.h"
#include "workspace/workspace.h"

typedef enum {
    SOURCE_BUILT_IN,
    SOURCE_FILE,
    SOURCE_TYPED,
    SOURCE_PROGRAM, /* of a whole program: it came as PTX */
} SourceKind;

typedef struct {
    SourceKind kind;
    char *path; /* as findings and sites name it */
    char *text;
    GStrv flags;
    char *confine;        /* see CompileRequest; or NULL */
    GPtrArray *kernels;   /* ScanKernel */
    char *warnings;       /* the compiler's, once a build was made; or NULL */
    GHashTable *builds;   /* private */
    GHashTable *includes; /* private: path to text, of the headers that were read */
} Source;

/* Compiles nothing yet. With `text` NULL it reads `path`. `flags` and `confine` may be NULL. */
Source *source_new(SourceKind kind, const char *path, const char *text, const char *const *flags,
                   const char *confine, GError **error);
Source *source_ref(Source *source);
void source_unref(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_unref)

typedef struct {
    char *name; /* "blocksum", "vecadd<int>" */
    Source *source;
    const ScanKernel *scan;   /* NULL if the scan missed it (made by a macro, or in a header) */
    GStrv template_arguments; /* NULL for a plain kernel */
    char *symbol;             /* private */
} Kernel;

/* A kernel of a whole program. `symbol` is its .entry, and `path` its source file, read if it is
 * there. Either text may be NULL; the other then stands in for it. */
Kernel *kernel_new_from_ptx(const char *symbol, const char *path, const char *faithful,
                            const char *optimised, GError **error);
Kernel *kernel_ref(Kernel *kernel);
void kernel_unref(Kernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kernel, kernel_unref)

/* Both results live as long as the kernel. `module` may be NULL. */
const PtxFunction *kernel_build(Kernel *kernel, CompileBuild build, PtxModule **module,
                                GError **error);

/* The text of a file that a site or finding names, as it was compiled; NULL if it is unknown. */
const char *kernel_file_text(Kernel *kernel, const char *file);
/* One line of it, to g_free; NULL if it is unknown. */
char *kernel_line(Kernel *kernel, const char *file, int line);

/* Compiles the source and adds its kernels, which hide older ones of the same name. */
gboolean workspace_load(Workspace *workspace, Source *source, GError **error);

/* A loaded or built-in kernel, reloaded first if its file changed. A template is named with its
 * arguments: "vecadd<int>". */
Kernel *workspace_kernel(Workspace *workspace, const char *name, GError **error);
/* The student's kernels, then the built-in ones that they do not hide. */
GStrv workspace_kernel_names(const Workspace *workspace);
