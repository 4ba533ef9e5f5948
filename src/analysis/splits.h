/* splits.h - which branch is to blame for each lane that sits out an instruction. */
#pragma once
#include "trace/site.h"

typedef struct {
    LaneMask sides[2];
    guint64 *idle_lanes;
} Split;

/* The branches at which a warp's lanes have parted and not yet met again, oldest first. Each parts
 * lanes that were together, so there are fewer of them than lanes. */
typedef struct {
    Split open[WARP_SIZE];
    guint count;
} Splits;

void splits_add(Splits *splits, LaneMask one_side, LaneMask other_side, guint64 *idle_lanes);

/* Adds to each split's `idle_lanes` what it costs when `active` run some instructions. */
void splits_charge(Splits *splits, LaneMask active, guint instructions);
