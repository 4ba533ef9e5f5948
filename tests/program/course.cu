// Small programs as courses write them, each compared with a plain loop on the host. It prints one
// line for each, and needs none of NVIDIA's headers. malloc, rand and sqrt are used without theirs.
#include <algorithm>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda.h>
#include <stdio.h>
#include <vector>
#include <vector_functions.h>

namespace cg = cooperative_groups;
using namespace std;

template <class T> struct Array {
    T *d;
    size_t n;
    Array(const vector<T> &from) : n(from.size()) {
        cudaMalloc(&d, n * sizeof(T));
        cudaMemcpy(d, from.data(), n * sizeof(T), cudaMemcpyHostToDevice);
    }
    Array(size_t n) : Array(vector<T>(n)) {
    }
    ~Array() {
        cudaFree(d);
    }
    vector<T> get() const {
        vector<T> to(n);
        cudaMemcpy(to.data(), d, n * sizeof(T), cudaMemcpyDeviceToHost);
        return to;
    }
};

static vector<int> numbers(size_t n, int below) {
    vector<int> made(n);
    for (int &x : made)
        x = rand() % below;
    return made;
}

template <int TILE> __global__ void multiply(const int *a, const int *b, int *c, int n) {
    __shared__ int as[TILE][TILE], bs[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, sum = 0;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    for (int t = 0; t < n; t += TILE) {
        as[y][x] = row < n && t + x < n ? a[row * n + t + x] : 0;
        bs[y][x] = col < n && t + y < n ? b[(t + y) * n + col] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += as[y][k] * bs[k][x];
        __syncthreads();
    }
    if (row < n && col < n)
        c[row * n + col] = sum;
}

static bool product() {
    const int n = 21;
    vector<int> a = numbers(n * n, 9), b = numbers(n * n, 9), c(n * n);
    for (int i = 0; i < n * n * n; i++)
        c[i / n] += a[i / n / n * n + i % n] * b[i % n * n + i / n % n];
    Array<int> da(a), db(b), dc(n * n);
    multiply<8><<<dim3(3, 3), dim3(8, 8)>>>(da.d, db.d, dc.d, n);
    return dc.get() == c;
}

__constant__ int weights[3];
__device__ unsigned largest = 1;

__global__ void blur(const int *in, int *out, size_t pitch, int width) {
    const int *row = (const int *)((const char *)in + blockIdx.x * pitch);
    int x = threadIdx.x, sum = 0;
    for (int k = 0; k < 3; k++)
        sum += weights[k] * row[min(max(x + k - 1, 0), width - 1)];
    out[blockIdx.x * width + x] = sum;
    atomicMax(&largest, sum);
}

static bool pitched_symbols() {
    const int width = 37, height = 5, w[3] = {1, 2, 3};
    vector<int> image = numbers(width * height, 99), wanted(width * height);
    for (int i = 0; i < width * height; i++)
        for (int k = 0; k < 3; k++)
            wanted[i] += w[k] * image[i - i % width + min(max(i % width + k - 1, 0), width - 1)];
    int *in, most;
    size_t pitch;
    cudaMallocPitch(&in, &pitch, width * 4, height);
    cudaMemcpy2D(in, pitch, image.data(), width * 4, width * 4, height, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(weights, w, sizeof w);
    Array<int> out(width * height);
    blur<<<height, width>>>(in, out.d, pitch, width);
    cudaMemcpyFromSymbol(&most, largest, sizeof most);
    cudaFree(in);
    return out.get() == wanted && most == *max_element(wanted.begin(), wanted.end());
}

__global__ void count(const int *in, int *bins, int n, int bin_count) {
    extern __shared__ int own[];
    for (int i = threadIdx.x; i < bin_count; i += blockDim.x)
        own[i] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[in[i]], 1);
    __syncthreads();
    for (int i = threadIdx.x; i < bin_count; i += blockDim.x)
        atomicAdd(&bins[i], own[i]);
}

static bool streams() {
    const int n = 2048, bin_count = 50;
    vector<int> wanted[2] = {vector<int>(bin_count), vector<int>(bin_count)};
    int *pinned;
    cudaMallocHost(&pinned, 2 * n * sizeof(int));
    for (int i = 0; i < 2 * n; i++)
        wanted[i / n][pinned[i] = rand() % bin_count]++;
    Array<int> in(2 * n), bins[2] = {bin_count, bin_count};
    cudaStream_t stream[2];
    for (int s = 0; s < 2; s++) {
        cudaStreamCreate(&stream[s]);
        cudaMemcpyAsync(in.d + s * n, pinned + s * n, n * 4, cudaMemcpyHostToDevice, stream[s]);
        count<<<3, 64, bin_count * 4, stream[s]>>>(in.d + s * n, bins[s].d, n, bin_count);
    }
    for (cudaStream_t s : stream)
        cudaStreamSynchronize(s), cudaStreamDestroy(s);
    cudaFreeHost(pinned);
    return bins[0].get() == wanted[0] && bins[1].get() == wanted[1];
}

__global__ void rotate(int *a, int rounds) {
    cg::grid_group grid = cg::this_grid();
    for (int round = 0; round < rounds; round++) {
        int next = a[(grid.thread_rank() + 33) % grid.size()];
        grid.sync();
        a[grid.thread_rank()] = next;
        grid.sync();
    }
}

static bool grid_sync() {
    vector<int> a = numbers(4 * 64, 999);
    Array<int> da(a);
    int rounds = 3;
    void *arguments[] = {&da.d, &rounds};
    cudaLaunchCooperativeKernel((void *)(void (*)(int *, int))rotate, 4, 64, arguments);
    std::rotate(a.begin(), a.begin() + 99, a.end());
    return da.get() == a;
}

__global__ void by_groups(const int *in, int4 *out) {
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
    int x = in[block.thread_rank()];
    cg::coalesced_group side = cg::binary_partition(tile, x % 2 == 1);
    out[block.thread_rank()] =
        make_int4(cg::reduce(tile, x, cg::plus<int>()), cg::inclusive_scan(tile, x),
                  cg::reduce(side, x, cg::greater<int>()), side.size() + tile.meta_group_rank());
}

static bool groups() {
    vector<int> in = numbers(64, 99);
    Array<int> din(in);
    Array<int4> out(64);
    by_groups<<<1, 64>>>(din.d, out.d);
    vector<int4> got = out.get();
    bool right = true;
    for (int i = 0; i < 64; i++) {
        int4 v = make_int4(0, 0, 0, i / 16);
        for (int k = i / 16 * 16; k < i / 16 * 16 + 16; k++) {
            v.x += in[k], v.y += k <= i ? in[k] : 0;
            if (in[k] % 2 == in[i] % 2)
                v.z = max(v.z, in[k]), v.w++;
        }
        right &= !memcmp(&v, &got[i], sizeof v);
    }
    return right;
}

struct Shape {
    __device__ virtual int area() const = 0;
    __device__ virtual ~Shape() {
    }
};
struct Square : Shape {
    int side;
    __device__ Square(int side) : side(side) {
    }
    __device__ int area() const override {
        return side * side;
    }
};
struct Strip : Shape {
    __device__ int area() const override {
        return 7;
    }
};
__host__ __device__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ int negated(int x) {
    return -x;
}
__device__ int (*const functions[2])(int) = {fibonacci, negated};

__global__ void indirect(int *out) {
    int t = threadIdx.x;
    Shape *shape = t % 3 ? (Shape *)new Square(t) : new Strip;
    int *scratch = (int *)malloc(2 * sizeof(int));
    scratch[0] = shape->area(), scratch[1] = functions[t % 2](t % 11);
    out[t] = scratch[0] + scratch[1];
    free(scratch);
    delete shape;
}

static bool calls() {
    vector<int> wanted(40);
    for (int t = 0; t < 40; t++)
        wanted[t] = (t % 3 ? t * t : 7) + (t % 2 ? -(t % 11) : fibonacci(t % 11));
    Array<int> out(40);
    indirect<<<1, 40>>>(out.d);
    return out.get() == wanted;
}

struct Account {
    int *lock, *balance;
    char step;
};

__global__ void deposit(Account account) {
    while (atomicCAS(account.lock, 0, 1) != 0)
        continue;
    __threadfence();
    *(volatile int *)account.balance += account.step;
    __threadfence();
    atomicExch(account.lock, 0);
}

static bool spin_lock() {
    Array<int> lock(1), balance(1);
    deposit<<<3, 40>>>(Account{lock.d, balance.d, 2});
    return balance.get()[0] == 240;
}

template <class T> __host__ __device__ T formula(T x) {
    return sin(x) + std::exp(-x) * sqrt(x) + pow(x, 2) + log(x + 1) + fabs(tanh(x)) + floor(x) +
           atan2(x, T(2)) + fmod(x, T(0.3)) + round(x) + fmax(x, T(1)) + erf(x) + ldexp(x, 3) +
           cbrt(x) + lgamma(x + 1);
}

__global__ void evaluate(double *out) {
    double sum = formula(threadIdx.x / 8.0) + formula(threadIdx.x / 8.0f);
    out[threadIdx.x] = __shfl_xor_sync(0xffffffff, sum, 1);
}

static bool math() {
    Array<double> out(32);
    evaluate<<<1, 32>>>(out.d);
    vector<double> got = out.get();
    bool right = true;
    for (int i = 0; i < 32; i++)
        right &= fabs(got[i ^ 1] - formula(i / 8.0) - formula(i / 8.0f)) < 1e-4;
    return right;
}

// As in an n-body program, the host calls the same function to check the device.
__host__ __device__ float pull(float x) {
    return rsqrtf(x) + rcbrt(2.0 * x) + sinpif(x / 24) + cospi(x / 12.0) + normcdff(x - 4);
}

__global__ void rare(double *out, int one) {
    float sine, cosine;
    sincospif(0.5f * one, &sine, &cosine);
    double results[] = {pull(4.0f * one),
                        norm3df(2 * one, 3, 6),
                        rnorm3d(1.0 * one, 2.0, 2.0) * 3,
                        norm4df(one, 1, 1, 1),
                        rhypotf(3 * one, 4) * 5,
                        scalbnf(3, 2 * one),
                        sine - cosine,
                        __frsqrt_rn(0.25f * one),
                        (double)umin(-one, 7u),
                        (double)llmax(-one, -5),
                        (double)__hadd(INT_MAX, INT_MAX - one),
                        (double)__rhadd(-4, one),
                        (double)__dp4a(0x01020304, 0x01ff0101 * one, 10),
                        (double)__funnelshift_lc(5, 9, 40 * one),
                        (double)__float2ull_ru(2.5f * one),
                        __ull2double_rn(one)};
    for (int i = 0; i < 16; i++)
        __stcg(out + i, results[i]);
}

static bool rare_functions() {
    const double wanted[] = {2.5, 7, 1, 2, 1, 12, 1, 2, 7, -1, INT_MAX - 1, -1, 16, 5, 3, 1};
    Array<double> out(16);
    rare<<<1, 1>>>(out.d, 1);
    vector<double> got = out.get();
    bool right = fabs(pull(4) - wanted[0]) < 1e-5;
    for (int i = 0; i < 16; i++)
        right &= fabs(got[i] - wanted[i]) < 1e-5;
    cudaMemLocation location = {cudaMemLocationTypeDevice, 0};
    return right && location.type == 1;
}

// An optimiser must not keep `value` in a register across the barrier.
__global__ void tell_all(int *out) {
    __shared__ int value;
    if (threadIdx.x == 0)
        value = out[32];
    ::__syncthreads();
    out[threadIdx.x] = value;
}

static bool broadcast() {
    vector<int> sevens(33, 7);
    Array<int> out(sevens);
    tell_all<<<1, 32>>>(out.d);
    return out.get() == sevens;
}

__global__ void greet(long long big) {
    printf("%s from %d: %lld %.2f\n", "printf", threadIdx.x, big, 0.5f);
}

int main() {
    const struct {
        const char *name;
        bool (*run)();
    } programs[] = {{"product", product},     {"pitched and symbols", pitched_symbols},
                    {"streams", streams},     {"grid sync", grid_sync},
                    {"groups", groups},       {"calls", calls},
                    {"spin lock", spin_lock}, {"math", math},
                    {"rare functions", rare_functions}, {"broadcast", broadcast}};
    for (auto program : programs)
        printf("%s: %s\n", program.name, program.run() && !cudaGetLastError() ? "right" : "WRONG");
    greet<<<1, 1>>>(1ll << 40);
    cudaDeviceSynchronize();
}
