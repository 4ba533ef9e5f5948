// Half precision, packed integers, warp functions and atomics as CUDA C++ spells them.
// Build it for compute_90, with --fmad=false.
#include "ops.cuh"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

constexpr u32 ALL = 0xffffffffu;

template <class Pair> __device__ u64 both(Pair v) { return bits((float)v.x) << 32 | bits((float)v.y); }

// Every thread of the block updates one of four cells, by an operation whose order does not matter.
template <class T, class Update> __device__ T together(T start, Update update)
{
    __shared__ T cell[4];
    if (threadIdx.x < 4)
        cell[threadIdx.x] = start;
    __syncthreads();
    update(&cell[threadIdx.x / 3 % 4]);
    __syncthreads();
    return cell[threadIdx.x % 4];
}

// One thread updates its own place in global memory; the old value counts too.
template <class T, class Update> __device__ u64 alone(void *place, T start, Update update)
{
    *(T *)place = start;
    T old = update((T *)place);
    return bits(old) * 3 + bits(*(T *)place);
}

__device__ void multiply_by_cas(u32 *p, u32 factor)
{
    for (u32 seen = 0, old; (old = atomicCAS(p, seen, seen * factor)) != seen;)
        seen = old;
}

__device__ u32 all_match(u64 value)
{
    int same;
    u32 mask = __match_all_sync(ALL, value, &same);
    return mask + 2 * same;
}

#define H(v) __float2half(v)
#define B(v) __float2bfloat16(v)
#define HALF(X, name, ...) X(name, float, (float)(__VA_ARGS__))
#define HALF1(X, name) HALF(X, name, name(H(a * b)))
#define PAIRS(X, name, ...)                                                                       \
    X(name##_f16x2, float, [](half2 x, half2 y) { return both(__VA_ARGS__); }({H(a), H(b)}, {H(b), H(c)})) \
    X(name##_bf16x2, float,                                                                       \
      [](nv_bfloat162 x, nv_bfloat162 y) { return both(__VA_ARGS__); }({B(a), B(b)}, {B(b), B(c)}))
#define PACKED(X, name) X(name##2, u32, __##name##2(a, b)) X(name##4, u32, __##name##4(a, b))
#define THREE(X, name) X(name, u32, __##name(a, b, c))
#define REDUCE(X, name, T) X(reduce_##name##_##T, T, __reduce_##name##_sync(lane % 3 ? 0xb6db6db6 : 0x49249249, T(a + 0u + c)))
#define ATOMIC(X, name, T)                                                                        \
    X(shared_##name##_##T, T, together(c, [=](T *p) { atomic##name(p, a); }))                     \
    OWN(X, name, T)
#define OWN(X, name, T) X(global_##name##_##T, T, alone(out + t, a, [=](T *p) { return atomic##name(p, b); }))

#define CASES(X) \
    HALF(X, half_arithmetic, H(a) * H(b) + H(c) - H(a)) HALF(X, half_divide, H(a) / H(b)) \
    HALF(X, bfloat_arithmetic, B(a) * B(b) + B(c) - B(a)) HALF(X, bfloat_divide, B(a) / B(b)) \
    HALF(X, half_compare, (H(a) < H(b)) + 2 * (H(a) != H(c)) + 4 * __hisnan(H(b))) \
    X(half_integers, int, __half2int_rd(__int2half_ru(a)) + 0u + __half2uchar_rz(H(b))) \
    X(half_from_double, double, (float)__double2half(a * b)) \
    HALF1(X, hsqrt) HALF1(X, hrsqrt) HALF1(X, hrcp) HALF1(X, hexp) \
    HALF1(X, hexp2) HALF1(X, hlog) HALF1(X, hlog2) HALF1(X, hsin) \
    HALF1(X, hcos) HALF1(X, htanh) HALF1(X, hrint) HALF1(X, hfloor) \
    PAIRS(X, fma, __hfma2(x, y, x)) PAIRS(X, extremes, __hmax2(x, __hneg2(__hmin2(x, y)))) \
    PAIRS(X, compare, __hgt2(x, y)) PAIRS(X, swap, __lowhigh2highlow(__habs2(x)) * y) \
    PAIRS(X, shuffle, __shfl_xor_sync(ALL, x, 5) + y) \
    PACKED(X, vadd) PACKED(X, vsub) PACKED(X, vaddss) PACKED(X, vsubus) \
    PACKED(X, vabsdiffs) PACKED(X, vabsdiffu) PACKED(X, vavgs) PACKED(X, vhaddu) \
    PACKED(X, vmaxs) PACKED(X, vminu) PACKED(X, vcmpgts) PACKED(X, vcmpeq) \
    PACKED(X, vsetleu) PACKED(X, vsads) PACKED(X, vsadu) \
    THREE(X, vimax3_s16x2) THREE(X, viaddmin_s32_relu) THREE(X, vimin3_u32) \
    THREE(X, viaddmax_u16x2) THREE(X, dp4a) THREE(X, dp2a_hi) \
    X(halving, int, __hadd(a, b) + 3u * __urhadd(a, b)) X(nth_bit, u32, __fns(a, b % 32, c % 9 - 4)) \
    REDUCE(X, add, u32) REDUCE(X, min, u32) REDUCE(X, max, u32) REDUCE(X, min, int) \
    REDUCE(X, max, int) REDUCE(X, and, u32) REDUCE(X, or, u32) REDUCE(X, xor, u32) \
    X(match_any_u64, u64, __match_any_sync(ALL, c >> 30)) X(match_all, u64, all_match(t % 128 < 64 ? b : a)) \
    X(uniform_vote, int, __uni_sync(ALL, a > b)) \
    X(half_warp_ballot, int, __ballot_sync(lane < 16 ? 0xffff : 0xffff0000, a > c)) \
    X(shfl_down_width4, s64, __shfl_down_sync(ALL, a, (u32)b % 4, 4)) \
    X(shfl_xor_width8, float, __shfl_xor_sync(ALL, a, t / 64 % 32, 8)) \
    X(shfl_negative_index, int, __shfl_sync(ALL, a, c % 40)) \
    X(barrier_and_or, int, !!__syncthreads_and(a != b + 0u + 7) + 2 * !!__syncthreads_or(a == b + 0u + 7)) \
    ATOMIC(X, Add, int) ATOMIC(X, Add, u64) ATOMIC(X, Sub, u32) ATOMIC(X, Min, int) \
    ATOMIC(X, Min, u64) ATOMIC(X, Max, u32) ATOMIC(X, Max, s64) ATOMIC(X, And, u32) \
    ATOMIC(X, Or, u64) ATOMIC(X, Xor, int) OWN(X, Inc, u32) OWN(X, Dec, u32) \
    OWN(X, Exch, float) OWN(X, Exch, u64) OWN(X, Add, float) OWN(X, Add, double) \
    OWN(X, Add_block, int) OWN(X, Max_system, int) \
    X(global_cas, u64, alone(out + t, a, [=](u64 *p) { return atomicCAS(p, b, c); })) \
    X(shared_cas_loop, u32, together(c, [=](u32 *p) { multiply_by_cas(p, a | 1); })) \
    X(shared_add_float, int, together(0.5f, [=](float *p) { atomicAdd(p, a % 999); })) \
    X(shared_add_double, int, together(0.5, [=](double *p) { atomicAdd(p, a); })) \
    HALF(X, shared_add_half, together(H(1), [=](half *p) { atomicAdd(p, H(t % 7)); }))

PROGRAM(CASES)
