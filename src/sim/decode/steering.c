/* steering.c - which registers can decide whether a loop ends.
 * A loop that only adds to a sum is stuck although the sum grows, so the search for a repeated
 * state leaves out registers that reach no branch, address or store inside a loop. A store outside
 * all loops happens once, and so cannot be part of a repetition. */
#include "sim/decode/decoder.h"

static gboolean steers_by(const Code *code, const Step *step, guint source, gboolean may_repeat) {
    if (step->kind == STEP_ALU || step->kind == STEP_MOVE) {
        const ValueInfo *result = code_value(code, step->results[0]);
        return result->steers || result->pinned;
    }
    if (step->kind == STEP_DIVISOR)
        return FALSE;
    return may_repeat || !step_is_access(step) || source < FIRST_DATA;
}

static gboolean mark_block(const Code *code, const BasicBlock *block, gboolean may_repeat) {
    gboolean changed = FALSE;
    for (guint i = block->steps->len; i-- > 0;) {
        const Step *step = &g_array_index(block->steps, Step, i);
        for (guint k = 0; k < MAX_SOURCES; k++) {
            ValueInfo *source = code_value(code, step->sources[k]);
            if (!source->steers && steers_by(code, step, k, may_repeat))
                source->steers = changed = TRUE;
        }
    }
    return changed;
}

void find_steering(const Code *code, const Routine *routine) {
    for (gboolean changed = TRUE; changed;) {
        changed = FALSE;
        for (guint i = routine->blocks->len; i-- > 0;) {
            const BasicBlock *block = routine->blocks->pdata[i];
            changed |= mark_block(code, block, block->in_loop || !routine->function->is_kernel);
        }
    }
}
