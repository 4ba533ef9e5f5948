/* tidy.c - fewer steps for the same work. No access is ever dropped or moved.
 * A debug build spends most of its instructions on moves and on address arithmetic. Moves are seen
 * through, arithmetic that is the same in every block or thread is done once, and what is left of
 * an address becomes part of its access.
 *
 * Most registers are written once. That write comes before every read (see mark_unset), so what it
 * read from other such registers still holds wherever its result is used. */
#include "sim/decode/decoder.h"

/* What is worked out once for each block or warp is kept for each, so only this much of it. */
enum {
    MAX_SHORT_PROLOGUE = 64
};

/* An index's scale is less than 2 to this power. */
enum {
    SCALE_BITS = 16
};

typedef struct {
    guint writes, reads;
    gboolean needed;
    Step *writer;              /* the last one that the scan has passed */
    guint written_at, used_at; /* positions in the scan */
    Value same;                /* an equal value that replaces this one */
} Use;

typedef struct {
    Code *code;
    Use *uses;
    GHashTable *hoisted; /* what a step computes, to its result */
    BasicBlock *block;
    guint position, block_start;
} Tidier;

typedef void (*Rewrite)(Tidier *tidier, Step *step);

static gboolean is_pure(const Step *step) {
    return step->kind == STEP_ALU || step->kind == STEP_MOVE || step->kind == STEP_UNSET ||
           step->kind == STEP_DEPTH;
}

static void note_uses(Tidier *tidier, Step *step) {
    for (guint i = 0; i < MAX_SOURCES; i++)
        tidier->uses[step->sources[i]].used_at = tidier->position;
    for (guint i = 0; i < MAX_RESULTS; i++) {
        Use *use = &tidier->uses[step->results[i]];
        use->writer = step;
        use->written_at = use->used_at = tidier->position;
    }
}

/* Calls `rewrite` on every step, in the order in which they run. */
static void scan(Tidier *tidier, Rewrite rewrite) {
    for (guint i = 0; i < tidier->code->routines->len; i++) {
        const GPtrArray *blocks = ((Routine *)tidier->code->routines->pdata[i])->blocks;
        for (guint k = 0; k < blocks->len; k++) {
            tidier->block_start = tidier->position + 1;
            tidier->block = blocks->pdata[k];
            FOR_EACH_STEP (step, tidier->block) {
                tidier->position++;
                rewrite(tidier, step);
                note_uses(tidier, step);
            }
        }
    }
}

static void count_uses(Tidier *tidier, Step *step) {
    for (guint i = 0; i < MAX_SOURCES; i++)
        tidier->uses[step->sources[i]].reads++;
    for (guint i = 0; i < MAX_RESULTS; i++)
        tidier->uses[step->results[i]].writes++;
}

static void start_afresh(Tidier *tidier) {
    memset(tidier->uses, 0, tidier->code->values->len * sizeof(Use));
    scan(tidier, count_uses);
    for (Value value = 0; value < tidier->code->values->len; value++)
        tidier->uses[value].writer = NULL;
}

static Bank bank_of(const Tidier *tidier, Value value) {
    return code_value(tidier->code, value)->place.bank;
}

static gboolean written_once(const Tidier *tidier, Value value) {
    return tidier->uses[value].writes == 1 && !code_value(tidier->code, value)->pinned;
}

/* The step that gave `value` what it holds now, if only one can have. */
static Step *writer_of(const Tidier *tidier, Value value) {
    const Use *use = &tidier->uses[value];
    gboolean known = written_once(tidier, value) || (use->written_at >= tidier->block_start &&
                                                     !code_value(tidier->code, value)->pinned);
    return value && known ? use->writer : NULL;
}

/* Whether `source` still holds what it did when the writer of `result` read it. */
static gboolean still_holds(const Tidier *tidier, Value source, Value result) {
    guint read_at = tidier->uses[result].written_at;
    if (bank_of(tidier, source) < BANK_FRAME || written_once(tidier, source))
        return TRUE;
    return read_at >= tidier->block_start && tidier->uses[source].written_at < read_at &&
           !code_value(tidier->code, source)->pinned;
}

/* Source `index` of the step that wrote `value`, if that is a `row` and the source still holds. */
static Value operand_of(const Tidier *tidier, Value value, RowId row, guint index) {
    const Step *writer = writer_of(tidier, value);
    return writer && writer->row == row && still_holds(tidier, writer->sources[index], value)
               ? writer->sources[index]
               : 0;
}

static void see_through_moves(Tidier *tidier, Step *step) {
    for (Value *source = step->sources; source < step->sources + MAX_SOURCES; source++) {
        const Step *writer = writer_of(tidier, *source);
        if (writer && writer->kind == STEP_MOVE && still_holds(tidier, writer->sources[0], *source))
            *source = writer->sources[0];
    }
}

static void replace_repeats(const Tidier *tidier, Step *step) {
    for (Value *source = step->sources; source < step->sources + MAX_SOURCES; source++)
        if (tidier->uses[*source].same)
            *source = tidier->uses[*source].same;
}

/* Moves the step to a prologue, if all its sources come from there. */
static void hoist(Tidier *tidier, Step *step) {
    guint bank = BANK_LAUNCH;
    for (guint i = 0; i < MAX_SOURCES; i++)
        bank |= bank_of(tidier, step->sources[i]);
    Value result = step->results[0];
    if (step->kind != STEP_ALU || bank >= BANK_FRAME || !written_once(tidier, result))
        return;
    guint64 what[2 + ALU_MAX_SOURCES] = {(guintptr)step->alu.handler, step->alu.mode};
    for (guint i = 0; i < ALU_MAX_SOURCES; i++)
        what[2 + i] = step->sources[i];
    g_autoptr(GBytes) key = g_bytes_new(what, sizeof what);
    GArray *prologue = tidier->code->prologues[bank];
    tidier->uses[result].same = GPOINTER_TO_UINT(g_hash_table_lookup(tidier->hoisted, key));
    if (tidier->uses[result].same || (bank != BANK_LAUNCH && prologue->len >= MAX_SHORT_PROLOGUE))
        return;
    g_hash_table_insert(tidier->hoisted, g_steal_pointer(&key), GUINT_TO_POINTER(result));
    g_array_append_vals(prologue, step, 1);
    code_value(tidier->code, result)->place.bank = bank;
}

/* (a + x) + b becomes (a + b) + x where a + b can be done once, as in tile[k][threadIdx.x]. The
 * inner sum's step is free for that if nothing else reads it. */
static void regroup_sum(Tidier *tidier, Step *step) {
    Value inner = step->sources[0], b = step->sources[1];
    Value a = operand_of(tidier, inner, ROW_add64, 0), x = operand_of(tidier, inner, ROW_add64, 1);
    if (!a || !x || tidier->code->prologues[BANK_THREAD]->len >= MAX_SHORT_PROLOGUE ||
        (bank_of(tidier, a) | bank_of(tidier, b)) >= BANK_FRAME ||
        bank_of(tidier, inner) < BANK_FRAME || !written_once(tidier, inner) ||
        tidier->uses[inner].reads != 1)
        return;
    Step *sum = tidier->uses[inner].writer;
    sum->sources[1] = b;
    step->sources[1] = x;
    hoist(tidier, sum);
}

static void do_once(Tidier *tidier, Step *step) {
    replace_repeats(tidier, step);
    if (step->row == ROW_add64) {
        regroup_sum(tidier, step);
        replace_repeats(tidier, step);
    }
    hoist(tidier, step);
}

/* The small constant that is the second source of the `row` that wrote `value`; else 0. */
static guint factor_of(const Tidier *tidier, Value value, RowId row) {
    const ValueInfo *info = code_value(tidier->code, operand_of(tidier, value, row, 1));
    return info->kind == VALUE_CONSTANT && info->bits < 1 << SCALE_BITS ? info->bits : 0;
}

/* Finds the 32-bit index that `term` is a multiple of. */
static Value find_index(const Tidier *tidier, Value term, Access *access) {
    guint shift = factor_of(tidier, term, ROW_shl64),
          factor = factor_of(tidier, term, ROW_mul_lo64);
    access->scale = shift && shift < SCALE_BITS ? 1u << shift : MAX(factor, 1);
    if (access->scale > 1)
        term = operand_of(tidier, term, shift ? ROW_shl64 : ROW_mul_lo64, 0);
    for (guint is_signed = 0; is_signed < 2; is_signed++) {
        RowId product = is_signed ? ROW_mul_wide_s32 : ROW_mul_wide_u32;
        Value index = operand_of(tidier, term, is_signed ? ROW_extend_s32 : ROW_extend_u32, 0);
        access->index_signed = is_signed;
        if (index)
            return index;
        if (access->scale == 1 && factor_of(tidier, term, product)) {
            access->scale = factor_of(tidier, term, product);
            return operand_of(tidier, term, product, 0);
        }
    }
    return 0;
}

static void absorb_address(Tidier *tidier, Step *step) {
    Value address = step->sources[ADDRESS_BASE];
    for (guint side = 0; side < 2 && !step->sources[ADDRESS_INDEX]; side++) {
        Access access = step->access;
        Value base = operand_of(tidier, address, ROW_add64, side);
        Value index = find_index(tidier, operand_of(tidier, address, ROW_add64, !side), &access);
        if (base && index && bank_of(tidier, address) == BANK_FRAME) {
            step->access = access;
            step->sources[ADDRESS_BASE] = base;
            step->sources[ADDRESS_INDEX] = index;
        }
    }
}

static void absorb(Tidier *tidier, Step *step) {
    if (step_is_access(step))
        absorb_address(tidier, step);
    Value opposite;
    while (step->kind == STEP_BRANCH &&
           (opposite = operand_of(tidier, step->sources[0], ROW_not_pred, 0))) {
        step->sources[0] = opposite;
        BasicBlock *was_true = tidier->block->next[TRUE];
        tidier->block->next[TRUE] = tidier->block->next[FALSE];
        tidier->block->next[FALSE] = was_true;
        step->branch.inverted ^= TRUE;
    }
}

/* t = a + b; v = t becomes v = a + b. */
static void write_directly(Tidier *tidier, Step *step) {
    Value from = step->sources[0], to = step->results[0];
    const Use *use = &tidier->uses[from];
    if (step->kind != STEP_MOVE || !written_once(tidier, from) || use->reads != 1 ||
        use->written_at < tidier->block_start || tidier->uses[to].used_at > use->written_at ||
        code_value(tidier->code, to)->pinned || use->writer->results[1] ||
        use->writer->kind == STEP_UNSET)
        return;
    use->writer->results[0] = to;
    tidier->uses[to].used_at = tidier->position;
    step->sources[0] = step->results[0] = 0;
}

static gboolean is_needed(const Tidier *tidier, const Step *step) {
    Value result = step->results[0];
    return !is_pure(step) || code_value(tidier->code, result)->pinned ||
           (result && tidier->uses[result].needed && bank_of(tidier, result) == BANK_FRAME);
}

static gboolean mark_needed(Tidier *tidier, const BasicBlock *block) {
    gboolean changed = FALSE;
    for (guint i = block->steps->len; i-- > 0;) {
        Step *step = &g_array_index(block->steps, Step, i);
        for (guint k = 0; k < MAX_SOURCES && is_needed(tidier, step); k++) {
            changed |= !tidier->uses[step->sources[k]].needed;
            tidier->uses[step->sources[k]].needed = TRUE;
        }
        if (step->kind == STEP_ATOMIC)
            step->access.polls = step->access.result_used = tidier->uses[step->results[0]].needed;
    }
    return changed;
}

static void drop_unneeded(const Tidier *tidier, const BasicBlock *block) {
    guint kept = 0;
    FOR_EACH_STEP (step, block)
        if (is_needed(tidier, step))
            g_array_index(block->steps, Step, kept++) = *step;
    g_array_set_size(block->steps, kept);
}

static void remove_dead_steps(Tidier *tidier) {
    start_afresh(tidier);
    for (guint i = 0; i < tidier->code->routines->len; i++) {
        const GPtrArray *blocks = ((Routine *)tidier->code->routines->pdata[i])->blocks;
        for (gboolean changed = TRUE; changed;) {
            changed = FALSE;
            for (guint k = blocks->len; k-- > 0;)
                changed |= mark_needed(tidier, blocks->pdata[k]);
        }
        for (guint k = 0; k < blocks->len && tidier->code->style != CODE_LITERAL; k++)
            drop_unneeded(tidier, blocks->pdata[k]);
    }
}

void tidy(Decoder *decoder) {
    static const Rewrite rewrites[] = {see_through_moves, do_once, absorb, write_directly};
    Code *code = decoder->code;
    g_autofree Use *uses = g_new(Use, code->values->len);
    g_autoptr(GHashTable) hoisted =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Tidier tidier = {.code = code, .uses = uses, .hoisted = hoisted};
    remove_dead_steps(&tidier);
    if (code->style == CODE_LITERAL)
        return;
    for (guint i = 0; i < G_N_ELEMENTS(rewrites); i++) {
        start_afresh(&tidier);
        scan(&tidier, rewrites[i]);
        remove_dead_steps(&tidier);
    }
    for (guint i = 0; i < code->routines->len; i++)
        lay_out(code->routines->pdata[i]);
}
