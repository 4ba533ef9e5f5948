/* guard.h - host code that touches memory which is not its to touch: the device's, or managed and
 * pinned memory that the device may still be writing. */
#pragma once
#include "cudart/allocation.h"

void guard_start(void);

/* From now until the host waits, using these bytes is a race with `writer`, begun at `place`. */
void guard_set(Allocation *allocation, guint8 *bytes, gsize size, const char *writer,
               const Place *place);
void guard_lift(const Allocation *allocation); /* may be NULL */
void guard_lift_all(void);

/* While not NULL, a crash is a copy's overrun of the host memory that has this role in it. */
void guard_copying(const char *role);
