/* variables.h - what a name means in a frame, and where one lane keeps it. */
#pragma once
#include "analysis/debug/walk.h"
#include "expr/expr.h"

/* Something of a C type: in memory at `address`, or else `bits` themselves. */
typedef struct {
    const CType *type;
    gboolean in_memory, per_thread;
    gboolean unset; /* it is nowhere yet, or in a register that nothing has set */
    guint64 address, bits;
} Object;

/* The object that a path starts from. Returns how many of its steps that takes: two for
 * threadIdx.x, else one. 0 is an error. */
int variable_find(const Scene *scene, const Frame *frame, guint lane, const ExprStep *steps,
                  int count, Object *object, GError **error);

/* Fails if the expression has a name that no part of the module knows. */
gboolean variables_check_names(const PtxModule *module, const Expr *expr, GError **error);

/* A call by recursion or through a pointer puts its caller's registers out of reach, so the
 * caller's variables are located as it makes the call. What lies in memory is read later. */
typedef struct KeptFrame KeptFrame;

KeptFrame *kept_frame_new(const PtxModule *module, const Frame *frame);
void kept_frame_free(KeptFrame *kept);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeptFrame, kept_frame_free)

/* The lane is about to make that frame's call. */
void kept_frame_take(KeptFrame *kept, const Scene *scene, guint lane);
