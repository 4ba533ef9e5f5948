/* formula.h - an inferred index formula, spelt as a student would write it. */
#pragma once
#include "analysis/formula.h"

/* A thread's first element, to g_free: "(blockIdx.y * 16 + threadIdx.y) * 64 + threadIdx.x". */
char *formula_text(const IndexFormula *formula);
/* The same with one thread's numbers filled in, and its passes added: "1 * 4 + 1 + 8". */
char *formula_worked(const IndexFormula *formula, Dim3 block, Dim3 thread, guint64 pass);
