/* meeting.h - lanes that have met at *_sync instructions, and are to exchange values. */
#pragma once
#include "sim/run/machine.h"

/* The sources of a STEP_SYNC. */
enum {
    SYNC_MASK,
    SYNC_SENT,
    SYNC_ARGUMENT,
    SYNC_SEGMENTS
};

struct Meeting {
    LaneMask lanes, mask;
    const Group *parts; /* the lanes by the step that each is at */
    guint part_count;
};
