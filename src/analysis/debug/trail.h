/* trail.h - where each of a warp's lanes has been so far in a walk. Private to this folder. */
#pragma once
#include "analysis/debug/walk.h"

typedef struct WarpTrail WarpTrail;

/* Once for each pass, before its first trail. */
void trail_prepare(Walk *walk);

WarpTrail *trail_new(const Walk *walk, guint64 block, guint warp);
void trail_free(WarpTrail *trail); /* accepts NULL */

/* The warp has come to the step's instruction, whose stack this is. */
void trail_advance(WarpTrail *trail, const Stack *stack, const StepEvent *step);
const Instant *trail_now(const WarpTrail *trail);
