/* object.h - expressions over a kernel's variables, as one lane sees them. */
#pragma once
#include "analysis/debug/walk.h"
#include "expr/expr.h"

typedef enum {
    LANE_INACTIVE,
    LANE_UNSET,   /* uninitialised */
    LANE_LOST,    /* set, but the compiler kept no record of it */
    LANE_OUTSIDE, /* the address is in no array */
    LANE_KNOWN,
} LaneState;

typedef struct {
    LaneState state;
    Value value;         /* an array for a slice, or an array of numbers; a pointer's address */
    const CType *type;   /* if the expression is a path that is no slice */
    gboolean per_thread; /* that path stays inside a variable which each thread has for itself */
} LaneResult;

/* `frame` is one of the scene's. A struct, or an array of anything but numbers, gives only its
 * type. Fails for what is wrong in every lane, such as an unknown name. */
gboolean scene_evaluate(const Scene *scene, const Frame *frame, guint lane, const Expr *expr,
                        LaneResult *result, GError **error);
