/* narrow.h - reals of fewer than 32 bits: f16, bf16, tf32 and the two 8-bit formats.
 * A double holds any of them exactly, so they are computed as doubles and rounded once. */
#pragma once
#include "sim/alu/lane.h"

/* The lower half of `word`, or the upper one if the mode says so, as mode.source. */
f64 half_value(u32 word, Mode mode);

/* As mode.result, with the mode's rounding, flushing and clamping. */
u32 half_bits(f64 value, Mode mode);

/* Cut to mode.result's precision, as the special function unit leaves it. */
f64 half_truncated(f64 value, Mode mode);

/* Where a double cannot hold the result, these set its last bit, so that rounding it again gives
 * what rounding the exact result would. */
f64 sticky_sum(f64 a, f64 b);
f64 sticky_integer(u64 magnitude);

u32 tf32_bits(f32 value, Mode mode);
u32 tf32_bits_ties_away(f32 value, Mode mode);

typedef enum {
    E4M3,
    E5M2,
} Fp8Format;

u32 fp8_pair(f64 upper, f64 lower, Fp8Format format, Mode mode);
u32 fp8_pair_to_halves(u32 pair, Fp8Format format, Mode mode);
