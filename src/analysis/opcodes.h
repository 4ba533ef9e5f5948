/* opcodes.h - the kinds of instruction that several analyses ask about. */
#pragma once
#include "ptx/module.h"

static inline gboolean is_block_barrier(const PtxInstruction *instruction) {
    return g_str_has_prefix(instruction->opcode, "bar") && !ptx_has_modifier(instruction, "warp");
}

/* A warp's reduction counts as one. */
static inline gboolean is_shuffle(const PtxInstruction *instruction) {
    return g_str_equal(instruction->opcode, "shfl") || g_str_equal(instruction->opcode, "redux");
}

/* So does a match. */
static inline gboolean is_vote(const PtxInstruction *instruction) {
    return g_str_equal(instruction->opcode, "vote") || g_str_equal(instruction->opcode, "match");
}

static inline gboolean is_shuffle_or_vote(const PtxInstruction *instruction) {
    return is_shuffle(instruction) || is_vote(instruction);
}

/* Whether it is in the student's source, and not in a system header. */
static inline gboolean is_students(const PtxLocation *location) {
    return location->file && !location->file->is_system;
}
