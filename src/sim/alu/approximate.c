#include "sim/alu/approximate.h"

#include "sim/alu/real.h"

f32 approximate_rcp(f32 a) { return 1 / a; }
f32 approximate_sqrt(f32 a) { return sqrtf(a); }
f32 approximate_rsqrt(f32 a) { return 1 / sqrt(a); }
f32 approximate_ex2(f32 a) { return exp2f(a); }
f32 approximate_lg2(f32 a) { return log2f(a); }
f32 approximate_sin(f32 a) { return sinf(flush(a)); }
f32 approximate_cos(f32 a) { return cosf(a); }
f32 approximate_tanh(f32 a) { return tanhf(a); }
f32 approximate_div(f32 a, f32 b) { return fabsf(b) > 0x1p126f ? a * copysignf(0, b) : a / b; }
f32 approximate_div_full(f32 a, f32 b) { return a / b; }

static f64 upper_word(f64 a) {
    if (isnan(a))
        return real64((u64)F32_NAN << 32);
    return fabs(a) < DBL_MIN ? copysign(0, a) : real64(bits64(a) >> 32 << 32);
}

f64 approximate_rcp64(f64 a) { return upper_word(1 / upper_word(a)); }
f64 approximate_rsqrt64(f64 a) { return upper_word(1 / sqrt(upper_word(a))); }
