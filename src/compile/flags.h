/* flags.h - nvcc's command line, sorted by what each flag is for and respelt for the compiler at
 * hand. Every spelling that nvcc takes (-DX, -D X, --define-macro=X) comes out as one. */
#pragma once
#include "compile/toolchain.h"

typedef struct {
    GPtrArray *source;    /* -D, -U, -I and -std: every compiler takes them */
    GPtrArray *device;    /* how device code is made: nvcc and NVRTC take them */
    GPtrArray *host;      /* for the host compiler, in its own spelling */
    GPtrArray *libraries; /* -l and -L, less CUDA's runtime */
    GPtrArray *linker;    /* for the linker, in its own spelling */
    GPtrArray *other;     /* for nvcc alone */
    GPtrArray *gpu;       /* for nvcc, and of no use to the simulator */
    GPtrArray *inputs;
    char *output;   /* -o */
    char *language; /* -x */
    char *phase;    /* -c, -dlink, -ptx and so on; NULL to build a program */
    char *unsafe;   /* the first word that a kernel's flags may not hold, or NULL */
    int arch;       /* 75, or what -arch asks for up to 90 */
    int old_arch;   /* what -arch asked for if it is before 75, else 0 */
    gboolean debug; /* -G */
    gboolean run;   /* -run */
} Flags;

/* `words` is NULL or ends with NULL. Fails only for a flag that lacks its value. */
Flags *flags_parse(const char *const *words, GError **error);
void flags_free(Flags *flags);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flags, flags_free)

/* Adds the source and device flags to a command of this compiler. */
void flags_add_for_kernels(const Flags *flags, ToolchainKind kind, GPtrArray *command);
