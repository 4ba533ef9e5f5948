/* formula.h - an index formula, inferred from accesses and tested against every one of them. */
#pragma once
#include "trace/site.h"

typedef enum {
    TERM_BLOCK_X,
    TERM_BLOCK_Y,
    TERM_BLOCK_Z,
    TERM_THREAD_X,
    TERM_THREAD_Y,
    TERM_THREAD_Z,
    TERM_PASS,
    TERM_COUNT
} Term;

/* element = constant + the sum of each term times its factor. */
typedef struct {
    gint64 constant, factors[TERM_COUNT];
    gboolean start_holds;  /* for the first pass of every thread */
    gboolean stride_holds; /* each later pass of every thread is factors[TERM_PASS] further on */
    guint known;           /* a bit per term that ever varied; the others' factors are 0 */
    gboolean begun;
    gint64 origin[TERM_PASS]; /* the first thread that was seen */
} IndexFormula;

#define INDEX_FORMULA_INIT ((IndexFormula){.start_holds = TRUE, .stride_holds = TRUE})

/* A thread's first element. */
void formula_see_start(IndexFormula *formula, Dim3 block, Dim3 thread, gint64 element);

/* How far a later one is from its last. */
static inline void formula_see_step(IndexFormula *formula, gint64 step) {
    if (!(formula->known & 1u << TERM_PASS))
        formula->factors[TERM_PASS] = step;
    formula->known |= 1u << TERM_PASS;
    formula->stride_holds &= step == formula->factors[TERM_PASS];
}

gint64 formula_element(const IndexFormula *formula, Dim3 block, Dim3 thread, guint64 pass);
