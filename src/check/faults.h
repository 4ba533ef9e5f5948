/* faults.h - bad accesses, gathered by instruction, array and side of it. */
#pragma once
#include "check/mistakes.h"

#define NEAR_NULL (1 << 24) /* how far an index may have led from a null pointer */

typedef struct {
    Cause cause;
    FaultKind fault;
    AccessKind kind;
    guint size;
    const Region *region;
    gint64 offset;  /* the first thread's, in the region; without one, its address */
    gint64 highest; /* of all threads */
    guint64 events;
    guint64 count; /* of its threads, once the launch has ended */
} Fault;

/* What happened, its likely cause and the cure, for an access outside `array`. */
Finding *describe_overrun(const Context *context, const Fault *fault, const ArrayName *array);
/* The same for any other fault. `array` is NULL if it has no region. */
Finding *describe_pointer(const Context *context, const Fault *fault, const ArrayName *array);
