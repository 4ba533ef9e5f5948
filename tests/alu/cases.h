/* cases.h - one PTX instruction at a time, over awkward and random operands.
 *
 * A line of instructions.h100.tsv holds the hash of an H100's results, a letter for the values of
 * each of a, b, c and e, and the PTX. That reads %a16, %a32, %a64 or the predicate %ap, and
 * likewise for b, c and e; it writes %d16, %d32, %d64, %dp or %dq. [%m] and [%s] are the thread's
 * own 8 bytes of global and shared memory. The letters are i (integers), n (bit counts), f (f32), d
 * (f64), h (pairs of f16) and b (pairs of bf16). */
#pragma once
#include <glib.h>

enum {
    CASE_EDGES = 64,
    CASE_THREADS = CASE_EDGES * CASE_EDGES + 1024,
    CASE_BLOCK = 256,
    CASE_OPERANDS = 4,
};

/* The kernel is run(const u64 operands[CASE_OPERANDS][CASE_THREADS], u64 results[CASE_THREADS]). */
char *case_ptx(const char *statements);
void case_operands(const char *letters, guint64 *operands);
guint64 case_hash(const guint64 *results);
