/* guard.h - host code that uses managed or pinned memory which the device may still be writing. */
#pragma once
#include "cudart/allocation.h"

/* From now until the host waits, using these bytes is a race with `writer`, begun at `place`. */
void guard_set(Allocation *allocation, guint8 *bytes, gsize size, const char *writer,
               const Place *place);
void guard_lift(const Allocation *allocation); /* may be NULL */
void guard_lift_all(void);

/* The host has met a closed page, unless another thread has just opened it. Opens it. */
void guard_fault(const Allocation *allocation, const guint8 *address, const Place *place);
