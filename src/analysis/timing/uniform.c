/* uniform.c - a register varies if it is ever set from a thread's index, by an atomic, or from a
 * register that varies. The order of the instructions is ignored. */
#include "analysis/timing/uniform.h"

static gboolean varies(const PtxOperand *operand, const gboolean *varying) {
    for (guint item = 0; item < operand->item_count; item++)
        if (varies(&operand->items[item], varying))
            return TRUE;
    if (operand->kind == PTX_OPERAND_SPECIAL)
        return g_str_has_prefix(operand->name, "%tid") || g_str_has_prefix(operand->name, "%lane");
    return operand->kind == PTX_OPERAND_REGISTER && varying[operand->index];
}

/* Returns whether any of its registers was not marked before. */
static gboolean mark(const PtxOperand *result, gboolean *varying) {
    gboolean changed = result->kind == PTX_OPERAND_REGISTER && !varying[result->index];
    if (changed)
        varying[result->index] = TRUE;
    for (guint item = 0; result->kind != PTX_OPERAND_ADDRESS && item < result->item_count; item++)
        changed |= mark(&result->items[item], varying);
    return changed;
}

static gboolean result_varies(const PtxInstruction *instruction, const gboolean *varying) {
    for (guint index = 1; index < instruction->operand_count; index++)
        if (varies(&instruction->operands[index], varying))
            return TRUE;
    return g_str_equal(instruction->opcode, "atom");
}

gboolean address_is_uniform(const Site *site) {
    const PtxFunction *function = site->function;
    g_autofree gboolean *varying = g_new0(gboolean, function->register_count);
    for (gboolean changed = TRUE; changed;) {
        changed = FALSE;
        for (guint index = 0; index < function->instruction_count; index++)
            if (result_varies(&function->instructions[index], varying))
                changed |= mark(function->instructions[index].operands, varying);
    }
    for (guint index = 0; index < site->instruction->operand_count; index++)
        if (site->instruction->operands[index].kind == PTX_OPERAND_ADDRESS)
            return !varies(&site->instruction->operands[index], varying);
    return FALSE;
}
