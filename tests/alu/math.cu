// The math library, in float and double. Build it with --fmad=false.
#include "ops.cuh"

#define BOTH(X, name, ...) X(name##f, float, name##f(__VA_ARGS__)) X(name, double, name(__VA_ARGS__))
// A product gives 4,096 different operands.
#define ONE(X, name) BOTH(X, name, a * b)
#define TWO(X, name) BOTH(X, name, a, b)
#define FAST(X, name) X(fast_##name, float, __##name(a * b))

template <class T> __device__ u64 split_exponent(T a)
{
    int exponent;
    T fraction = frexp(a, &exponent);
    return bits(fraction) + (isfinite(a) ? exponent : 0);
}

template <class T> __device__ u64 split_whole(T a)
{
    T whole, fraction = modf(a, &whole);
    return bits(whole) * 3 + bits(fraction);
}

template <class T> __device__ u64 both_angles(T a)
{
    T sine, cosine;
    sincos(a, &sine, &cosine);
    return bits(sine) * 3 + bits(cosine);
}

#define OWN(X, name) X(name##_f32, float, name(a * b)) X(name##_f64, double, name(a * b))

#define CASES(X) \
    ONE(X, sin) ONE(X, cos) ONE(X, tan) ONE(X, asin) ONE(X, acos) \
    ONE(X, atan) ONE(X, sinh) ONE(X, cosh) ONE(X, tanh) ONE(X, asinh) \
    ONE(X, acosh) ONE(X, atanh) ONE(X, exp) ONE(X, exp2) ONE(X, exp10) \
    ONE(X, expm1) ONE(X, log) ONE(X, log2) ONE(X, log10) ONE(X, log1p) \
    ONE(X, logb) ONE(X, ilogb) ONE(X, cbrt) ONE(X, rcbrt) ONE(X, rsqrt) \
    ONE(X, sinpi) ONE(X, cospi) ONE(X, erf) ONE(X, erfc) ONE(X, erfinv) \
    ONE(X, erfcinv) ONE(X, erfcx) ONE(X, normcdf) ONE(X, normcdfinv) ONE(X, lgamma) \
    ONE(X, tgamma) ONE(X, j0) ONE(X, j1) ONE(X, y0) ONE(X, y1) \
    ONE(X, cyl_bessel_i0) ONE(X, ceil) ONE(X, floor) ONE(X, trunc) ONE(X, round) \
    ONE(X, nearbyint) ONE(X, lrint) ONE(X, llround) \
    TWO(X, pow) TWO(X, atan2) TWO(X, hypot) TWO(X, rhypot) \
    TWO(X, fmod) TWO(X, remainder) TWO(X, fdim) TWO(X, nextafter) \
    FAST(X, expf) FAST(X, exp10f) FAST(X, logf) FAST(X, log2f) FAST(X, log10f) \
    BOTH(X, ldexp, a, t / 64 * 9 - 280) BOTH(X, norm3d, a, b, c) \
    OWN(X, split_exponent) OWN(X, split_whole) OWN(X, both_angles) \
    X(fast_powf, float, __powf(a, b)) X(fast_divide, float, __fdividef(a, b)) \
    X(rsqrt_nearest, float, __frsqrt_rn(a * b)) \
    X(classes, double, isnan(a) + 2 * isinf(b) + 4 * isfinite(c) + 8 * (a == a && signbit(a)))

PROGRAM(CASES)
