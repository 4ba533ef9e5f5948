/* comparison.h - one launch's results on the simulator and on a GPU, and why they differ. */
#pragma once
#include "trace/finding.h"

/* An array that the launch wrote. */
typedef struct {
    const char *name; /* interned */
    gboolean is_real;
    guint64 length, different;
    guint64 first;             /* the first element that differs, */
    double on_sim, on_gpu;     /* and its values */
    double largest_gap, scale; /* the greatest difference, and the greatest finite magnitude */
} ArrayDifference;

typedef enum {
    CAUSE_NONE, /* the results are the same */
    CAUSE_RACE,
    CAUSE_MISTAKE,      /* another finding makes the result undefined */
    CAUSE_ROUNDING,     /* atomics added floats in another order */
    CAUSE_ATOMIC_ORDER, /* what an atomic returns depends on who came first */
    CAUSE_APPROXIMATE,
    CAUSE_FUSED,
    CAUSE_UNKNOWN,
} DifferenceCause;

typedef struct {
    const char *kernel, *gpu; /* interned */
    GArray *arrays;           /* ArrayDifference */
    gboolean gpu_repeats;     /* a second run on the GPU gave the first one's bits */
    Findings *findings;       /* the simulator's */
    DifferenceCause cause;
    int line; /* of the instruction behind the cause; or 0 */
} Comparison;

Comparison *comparison_new(void);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

/* Sets the cause and its line, from the differences, the findings and the kernel's code. */
void comparison_explain(Comparison *comparison, const Site *const *sites, guint site_count);
