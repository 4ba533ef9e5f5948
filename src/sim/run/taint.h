/* taint.h - what is undefined in a value: in which lanes, which bits, and where it came from. */
#pragma once
#include "trace/site.h"

/* Of a register. */
typedef struct {
    LaneMask lanes;
    guint origin; /* 1 + its index in Block.origins; 0 for memory that nothing wrote */
    guint64 bits; /* those that are undefined in the lanes */
} Taint;

/* Of a byte of local memory. */
typedef struct {
    LaneMask lanes;
    guint origin : 24, bits : 8;
} ByteTaint;

#define ALL_BITS G_MAXUINT64

/* The origin is that of the first one with anything undefined. */
static inline Taint taint_join(Taint first, Taint second) {
    if (!first.lanes || !second.lanes)
        return first.lanes ? first : second;
    return (Taint){first.lanes | second.lanes, first.origin, first.bits | second.bits};
}

/* The same for different lanes. One mask of bits serves them all, so it keeps those that are
 * undefined in each: a bit too few may hide a mistake, but a bit too many is a false alarm. */
static inline Taint taint_beside(Taint first, Taint second) {
    Taint both = taint_join(first, second);
    if (first.lanes && second.lanes && first.bits & second.bits)
        both.bits = first.bits & second.bits;
    return both;
}

/* `old` with `lanes` replaced by `new`. */
static inline Taint taint_replace(Taint old, LaneMask lanes, Taint new) {
    old.lanes &= ~lanes;
    return taint_beside(new, old);
}
