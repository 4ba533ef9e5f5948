/* scalar.c - the handlers of the SCALAR and MASK rows, which every processor shares. */
#include "sim/alu/handler.h"

#define MASK_HANDLER(name, expression, D, A, B, C, E)                                              \
    HANDLER(name) {                                                                                \
        SOURCE(A, all_a, 0);                                                                       \
        SOURCE(B, all_b, 1);                                                                       \
        G_GNUC_UNUSED const LaneMask a = *all_a, b = KIND_##B == KIND_none ? 0 : *all_b;           \
        *(LaneMask *)result = (expression);                                                        \
    }

#define VECTOR(...)
#define SCALAR(id, spelling, kinds, expression, meaning)                                           \
    APPLY(LANE_HANDLER, run_##id, ACTIVE_LANES, (expression), ALL_KINDS kinds)
#define MASK(id, spelling, kinds, expression, meaning)                                             \
    APPLY(MASK_HANDLER, run_##id, (expression), ALL_KINDS kinds)
#include "sim/alu/rows.def"

const AluHandler alu_scalar_handlers[ROW_COUNT] = {
#define VECTOR(...)
#define SCALAR(id, ...) [ROW_##id] = run_##id,
#define MASK SCALAR
#include "sim/alu/rows.def"
};
