/* approximate.c - a model of the special function unit.
 * The unit cuts an interval into segments and evaluates a parabola on each, in fixed point. The
 * coefficients in curves.def were fitted to an H100's results for the arguments of each interval,
 * so the model gives its very bits, and with them those of the math library that builds on it.
 * Only tanh is the host's, which lies well inside the error that PTX allows. */
#include "sim/alu/approximate.h"

#include "sim/alu/real.h"

enum {
    FRACTION_BITS = 23,
    GUARD_BITS = 17, /* that the unit keeps below those of a float */
    SQUARE_BITS = 15,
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
    for (int place = 1; 2 * place <= SQUARE_BITS; place++) {
        u32 later_bits = offset & low_bits(OFFSET_BITS - place);
        u32 row = (1u << (SQUARE_BITS - 2 * place)) + (later_bits >> (place + 1));
        sum += offset >> (OFFSET_BITS - place) & 1 ? row : 0;
    }
    return sum;
}

/* The curve at an argument of `width` bits, with its guard bits. */
static s64 evaluate(const Curve *curve, u32 argument, int width) {
    int rest = width - curve->index_bits;
    const Segment *segment = &curve->segments[argument >> rest & low_bits(curve->index_bits)];
    u32 offset = (argument & low_bits(rest)) << (OFFSET_BITS - rest);
    return ((s64)segment->constant << curve->constant_shift) + curve->bias +
           (s64)segment->slope * offset + (s64)segment->bend * 4 * rough_square(offset);
}

static int exponent_of(f32 a) {
    return (int)(bits32(a) >> FRACTION_BITS & 255) - F32_BIAS;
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
    u32 mantissa = evaluate(&exp2_curve, fixed, FRACTION_BITS) >> GUARD_BITS;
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
    s64 fixed =
        exponent_of(a) * ((s64)1 << 36) + (evaluate(&log2_curve, bits32(a), FRACTION_BITS) >> 4);
    return truncated((f64)(fixed + (fixed < 0)) * 0x1p-36); /* the unit negates by inverting */
}

/* Of a normal number. The result may be too small for a normal float. */
static f64 reciprocal(f32 a) {
    s64 mantissa = evaluate(&reciprocal_curve, bits32(a), FRACTION_BITS) >> GUARD_BITS;
    return copysign((f64)mantissa, a) * power_of_two(-exponent_of(a) - FLT_MANT_DIG);
}

/* The curves of the roots span 1 to 4, so the exponent's last bit is part of their argument. */
static f32 on_root_curve(const Curve *curve, f32 a, int exponent) {
    s64 mantissa = evaluate(curve, bits32(a) ^ 1u << FRACTION_BITS, FRACTION_BITS + 1);
    return truncated((f64)mantissa * power_of_two(exponent - FLT_MANT_DIG - GUARD_BITS));
}

static gboolean is_subnormal(f32 a) {
    return fpclassify(a) == FP_SUBNORMAL;
}

f32 approximate_rcp(f32 a) {
    if (is_subnormal(a))
        return approximate_rcp(a * 0x1p24f) * 0x1p24f;
    return isnormal(a) ? (f32)reciprocal(a) : 1 / a;
}

f32 approximate_sqrt(f32 a) {
    if (is_subnormal(a))
        return approximate_sqrt(a * 0x1p24f) * 0x1p-12f;
    return isnormal(a) && a > 0 ? on_root_curve(&root_curve, a, exponent_of(a) >> 1) : sqrtf(a);
}

f32 approximate_rsqrt(f32 a) {
    if (is_subnormal(a))
        return approximate_rsqrt(a * 0x1p24f) * 0x1p12f;
    gboolean is_power_of_four = (bits32(a) & low_bits(FRACTION_BITS + 1)) == 1u << FRACTION_BITS;
    if (!isnormal(a) || a < 0 || is_power_of_four)
        return 1 / sqrtf(a);
    return on_root_curve(&reciprocal_root_curve, a, -(exponent_of(a) >> 1));
}

/* The compiler turns radians into turns, and the unit mirrors one quarter of a turn. */
static f32 sine_of_turns(f32 magnitude, u32 quarters_ahead) {
    if (!isfinite(magnitude))
        return NAN;
    f64 turns = truncated(magnitude * (f64)(f32)(1 / (2 * G_PI)));
    u32 fixed = (u32)((turns - floor(turns)) * 0x1p25) + (quarters_ahead << FRACTION_BITS);
    u32 quarter = fixed >> FRACTION_BITS;
    f32 size = truncated((f64)evaluate(&sine_curve, quarter & 1 ? ~fixed : fixed, FRACTION_BITS) *
                         power_of_two(-FRACTION_BITS - GUARD_BITS));
    return quarter & 2 ? -size : size;
}

f32 approximate_sin(f32 a) {
    return copysignf(1, a) * sine_of_turns(fabsf(a), 0);
}

f32 approximate_cos(f32 a) {
    return sine_of_turns(fabsf(a), 1);
}

f32 approximate_tanh(f32 a) {
    return tanhf(a);
}

f32 approximate_div(f32 a, f32 b) {
    f32 scale = is_subnormal(b) ? 0x1p24f : 1;
    return a * scale * flush(approximate_rcp(b * scale));
}

f32 approximate_div_full(f32 a, f32 b) {
    f32 scale = fabsf(b) > 0x1p126f ? 0.25f : 1;
    return approximate_div(a * scale, b * scale);
}

static f64 upper_word(f64 a) {
    if (isnan(a))
        return real64((u64)F32_NAN << 32);
    return fabs(a) < DBL_MIN ? copysign(0, a) : real64(bits64(a) >> 32 << 32);
}

f64 approximate_rcp64(f64 a) {
    int exponent;
    f64 fraction = frexp(upper_word(a), &exponent);
    return upper_word(ldexp(approximate_rcp((f32)fraction), -exponent));
}

f64 approximate_rsqrt64(f64 a) {
    int exponent;
    f64 fraction = frexp(upper_word(a), &exponent);
    f32 root = approximate_rsqrt((f32)(exponent & 1 ? 2 * fraction : fraction));
    return upper_word(ldexp(root, -(exponent >> 1)));
}

/* The compiler follows the rough root with one step of Halley's method. */
f64 approximate_rsqrt64_refined(f64 a) {
    if (!(a > 0) || isinf(a))
        return NAN1(1 / sqrt(a), a);
    if (a < DBL_MIN)
        return approximate_rsqrt64_refined(a * 0x1p54) * 0x1p27;
    f64 rough = approximate_rsqrt64(a), miss = fma(a, -(rough * rough), 1);
    return fma(fma(miss, 0.375, 0.5), rough * miss, rough);
}
