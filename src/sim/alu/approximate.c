/* approximate.c - a model of the special function unit.
 * The unit cuts an interval into segments and evaluates a parabola on each, in fixed point. Where
 * curves.def has a function, the model gives an H100's very bits: its coefficients were fitted to
 * the H100's result for every argument in the interval. The other functions are the host's, which
 * lie well inside the errors that PTX allows. */
#include "sim/alu/approximate.h"

#include "sim/alu/real.h"

enum {
    FRACTION_BITS = 23,
    GUARD_BITS = 15, /* that the unit keeps below those of a float */
    OFFSET_BITS = 17,
    F32_BIAS = 127,
};

typedef struct {
    s32 constant, slope, bend;
} Segment;

typedef struct {
    int index_bits, constant_shift, bias;
    const Segment *segments;
} Curve;

#include "sim/alu/curves.def"

/* The unit's squarer adds only those products of two bits that reach its 15 bits of result. */
static u32 rough_square(u32 offset) {
    u32 sum = 0;
#pragma GCC unroll 7
    for (int place = 1; 2 * place <= GUARD_BITS; place++) {
        u32 later_bits = offset & low_bits(OFFSET_BITS - place);
        u32 row = (1u << (GUARD_BITS - 2 * place)) + (later_bits >> (place + 1));
        sum += offset >> (OFFSET_BITS - place) & 1 ? row : 0;
    }
    return sum;
}

/* The curve at a fraction of 23 bits, with 23 + 15 bits after the point. */
static s64 evaluate(const Curve *curve, u32 fraction) {
    const Segment *segment = &curve->segments[fraction >> (FRACTION_BITS - curve->index_bits)];
    u32 offset = (fraction << curve->index_bits & low_bits(FRACTION_BITS)) >> 6;
    return ((s64)segment->constant << curve->constant_shift) + curve->bias +
           (s64)segment->slope * offset + (s64)segment->bend * rough_square(offset);
}

static int exponent_of(f32 a) {
    return (int)(bits32(a) >> FRACTION_BITS & 255) - F32_BIAS;
}

static u32 fraction_of(f32 a) {
    return bits32(a) & low_bits(FRACTION_BITS);
}

/* The unit knows no subnormals, so the compiler brings them into its range and back. */
f32 approximate_ex2(f32 a) {
    if (!(fabsf(a) < 256) || a >= 128)
        return exp2f(a);
    if (a < -126) {
        f32 root = approximate_ex2(MAX(a / 2, -126));
        return root * root;
    }
    s32 fixed = (s32)(a * 0x1p23f);
    fixed -= a < 0 && fixed % (1 << FRACTION_BITS) != 0;
    u32 mantissa = evaluate(&exp2_curve, fixed & low_bits(FRACTION_BITS)) >> GUARD_BITS;
    return real32(mantissa + ((u32)((fixed >> FRACTION_BITS) + F32_BIAS - 1) << FRACTION_BITS));
}

/* To a float, dropping the bits that do not fit. */
static f32 truncated(f64 a) {
    return (f32)real64(bits64(a) & ~low_bits64(DBL_MANT_DIG - FLT_MANT_DIG));
}

f32 approximate_lg2(f32 a) {
    if (!(a > 0) || a == 1 || isinf(a))
        return log2f(a);
    if (a < FLT_MIN)
        return approximate_lg2(a * 0x1p24f) - 24;
    s64 fixed = exponent_of(a) * ((s64)1 << 36) + (evaluate(&log2_curve, fraction_of(a)) >> 2);
    return truncated((f64)(fixed + (fixed < 0)) * 0x1p-36); /* the unit negates by inverting */
}

f32 approximate_rcp(f32 a) {
    return 1 / a;
}

f32 approximate_sqrt(f32 a) {
    return sqrtf(a);
}

f32 approximate_rsqrt(f32 a) {
    return 1 / sqrt((f64)a);
}

f32 approximate_sin(f32 a) {
    return sinf(flush(a));
}

f32 approximate_cos(f32 a) {
    return cosf(a);
}

f32 approximate_tanh(f32 a) {
    return tanhf(a);
}

f32 approximate_div(f32 a, f32 b) {
    return fabsf(b) > 0x1p126f ? a * copysignf(0, b) : a / b;
}

f32 approximate_div_full(f32 a, f32 b) {
    return a / b;
}

static f64 upper_word(f64 a) {
    if (isnan(a))
        return real64((u64)F32_NAN << 32);
    return fabs(a) < DBL_MIN ? copysign(0, a) : real64(bits64(a) >> 32 << 32);
}

f64 approximate_rcp64(f64 a) {
    return upper_word(1 / upper_word(a));
}

f64 approximate_rsqrt64(f64 a) {
    return upper_word(1 / sqrt(upper_word(a)));
}
