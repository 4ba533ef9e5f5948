// What the kernels that generator.c writes have in common: their variables, helpers that make
// every operation defined, and the host code that prints one hash for each kernel.
#include "ops.cuh"

constexpr u32 INPUTS = 256, BLOCKS = 3, MAX_THREADS = 128, TOTALS = 12;

struct Record {
    signed char tiny;
    u32 word;
    short small;
    u64 wide;
    unsigned char bytes[3];
    float real;
    u32 pair[2];
};

struct Memory {
    u64 results[BLOCKS * MAX_THREADS];
    u32 own[BLOCKS * MAX_THREADS][2];
    u32 totals[TOTALS];
};

__constant__ u32 table[16] = {3, 1, 4, 1, 5, 9, 2, 6, 0xffffffff, 0x80000000, 65535, 255, 1 << 20};

template <class T> __device__ T quotient(T a, T b) { return b == 0 || b == T(-1) ? a : a / b; }
template <class T> __device__ T modulo(T a, T b) { return b == 0 || b == T(-1) ? a : a % b; }
template <class T> __device__ T number(T a) { return a != a ? 1 : a; }
__device__ inline bool has(u32 mask, u32 lane) { return lane < 32 && mask >> lane & 1; }

// One of the lanes in the mask.
__device__ inline u32 member(u32 mask, u32 choice)
{
    u32 above = mask & ~0u << choice % 32;
    return __ffs(above ? above : mask) - 1;
}

__device__ __noinline__ u32 recurse(u32 depth, u32 x)
{
    u32 kept[2] = {x, depth};
    return depth == 0 ? x : x % 3 ? recurse(depth - 1, x * 5 + 1) * 3 + kept[x / 4 % 2]
                                  : recurse(depth - 1, x / 3) ^ recurse(depth / 2, ~x) * 7;
}

__device__ __noinline__ Record stir(Record r, u32 x)
{
    r.pair[x % 2] += r.word + r.tiny;
    r.wide = r.wide * 3 + r.small;
    r.bytes[x % 3] ^= x >> 8;
    return r;
}

__device__ __noinline__ void bump(u32 *place, u32 x) { *place = *place * 3 + x; }

__device__ u32 step_up(u32 x) { return x + 77; }
__device__ u32 step_odd(u32 x) { return x % 2 ? 3 * x + 1 : x / 2; }
__device__ u32 step_deep(u32 x) { return recurse(2, x); }
__device__ u32 (*steps[3])(u32) = {step_up, step_odd, step_deep};

#define KERNEL_PARAMETERS const u32 *in, Memory *memory
#define THREAD_PARAMETERS const u32 *in, u32 *own, u32 *totals, u32 *tile, u32 tid, u32 m0, u32 seed
#define THREAD_ARGUMENTS(seed) in, own, totals, tile, tid, m0, seed

#define VARIABLES                                                                            \
    u32 lane = tid % 32, u0 = in[seed % INPUTS], u1 = in[tid] + seed, u2 = seed % 7, u3 = blockIdx.x; \
    u64 w0 = (u64)u0 * u1, w1 = 5, sum = 0;                                                  \
    float f0 = (int)u0 % 4096 / 16.f, f1 = lane;                                             \
    double d0 = (int)u1 / 3.0;                                                               \
    u32 array[8] = {u0, 1, u1, 2, u2, 3, seed};                                              \
    Record r = {(signed char)u0, u1, (short)u1, w0, {1, 2, 3}, f0, {tid, 9}}

#define START                                                                                \
    __shared__ u32 tile[MAX_THREADS], cells[8];                                              \
    u32 tid = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;           \
    u32 threads = blockDim.x * blockDim.y * blockDim.z, seed = blockIdx.x * threads + tid;   \
    u32 m0 = threads - tid / 32 * 32 >= 32 ? ~0u : (1u << threads % 32) - 1;                 \
    u32 *own = memory->own[seed], *totals = memory->totals;                                  \
    VARIABLES

__device__ __noinline__ u32 digest(const u64 *values, int count)
{
    u64 hash = 0;
    for (int i = 0; i < count; i++)
        hash = (hash ^ hash >> 29 ^ values[i]) * 6364136223846793005ull;
    return hash >> 32;
}

template <class... T> __device__ u32 digest_of(T... values)
{
    const u64 all[] = {bits(values)...};
    return digest(all, sizeof...(T));
}

#define DIGEST                                                                               \
    digest_of(u0, u1, u2, u3, w0, w1, sum, f0, f1, d0, array[0] + 3 * array[1] + 5 * array[2] + \
              7 * array[3] + 9 * array[4] + 11 * array[5] + 13 * array[6] + 15 * array[7],   \
              r.tiny, r.word, r.small, r.wide, r.bytes[0] + 3 * r.bytes[1] + 5 * r.bytes[2], \
              r.real, r.pair[0], r.pair[1])
#define FINISH memory->results[seed] = DIGEST

inline int run(int seed, void (*kernel)(KERNEL_PARAMETERS), dim3 block)
{
    static Memory result;
    u32 values[INPUTS], *in;
    Memory *memory;
    u64 state = seed, hash = 0;
    for (u32 i = 0; i < INPUTS; i++) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        values[i] = (int)(state >> 32) >> i % 4 * 9;
    }
    cudaMalloc(&in, sizeof values);
    cudaMalloc(&memory, sizeof result);
    cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);
    cudaMemset(memory, 0, sizeof result);
    kernel<<<BLOCKS, block>>>(in, memory);
    cudaError_t status = cudaMemcpy(&result, memory, sizeof result, cudaMemcpyDeviceToHost);
    cudaFree(in);
    cudaFree(memory);
    for (size_t i = 0; i < sizeof result; i++)
        hash = (hash ^ ((unsigned char *)&result)[i]) * 1099511628211ull;
    printf("%d %016llx\n", seed, hash);
    return status != cudaSuccess;
}
