/* meeting.h - lanes that have met at *_sync instructions, and are to exchange values. */
#pragma once
#include "sim/run/machine.h"

struct Meeting {
    LaneMask lanes, mask;
    const Group *parts; /* the lanes by the step that each is at */
    guint part_count;
};
