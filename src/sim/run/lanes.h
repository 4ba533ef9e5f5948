/* lanes.h - whole-register moves, written so that the compiler turns them into vector code. */
#pragma once
#include "sim/alu/handler.h"
#include "sim/run/machine.h"

#define EACH_LANE(lane) for (int lane = 0; lane < WARP_SIZE; lane++)

static inline guint32 lane_is_in(LaneMask mask, int lane) {
    return -(guint32)((mask & lane_bits[lane]) != 0);
}

static inline void copy_register(void *to, const void *from, guint width) {
    if (width == 4)
        store_lanes(to, from, 4 * WARP_SIZE);
    else if (width == 8)
        store_lanes(to, from, 8 * WARP_SIZE);
    else
        *(LaneMask *)to = *(const LaneMask *)from;
}

/* `to` and `from` must be different registers. */
static inline void blend_register(void *restrict to, const void *restrict from, guint width,
                                  LaneMask mask) {
    guint32 *words = to;
    guint64 *longs = to;
    if (width == 4)
        EACH_LANE (lane)
            words[lane] ^= (words[lane] ^ ((const guint32 *)from)[lane]) & lane_is_in(mask, lane);
    else if (width == 8)
        EACH_LANE (lane)
            longs[lane] ^= (longs[lane] ^ ((const guint64 *)from)[lane]) &
                           (guint64)(gint32)lane_is_in(mask, lane);
    else
        *words ^= (*words ^ *(const LaneMask *)from) & mask;
}

/* Whether the other lanes of the place hold nothing that anyone will read. */
static inline gboolean may_overwrite(const Warp *warp, AluOperand place, LaneMask lanes) {
    return lanes == warp->live || (place.bank == BANK_SCRATCH && lanes == warp->active);
}
