// Whole kernels with 2D tiles, stores, wide types and partly active warps: kernels.h100.tsv.
// main prints each launch as cutor spells it.
#include <cstdio>

__global__ void transpose_naive(const float *in, float *out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n)
        out[x * n + y] = in[y * n + x];
}

template <class T, int SIDE, int PAD> __device__ void transpose(const T *in, T *out, int n) {
    __shared__ T tile[SIDE][SIDE + PAD];
    int x = blockIdx.x * SIDE + threadIdx.x, y = blockIdx.y * SIDE + threadIdx.y;
    if (x < n && y < n)
        tile[threadIdx.y][threadIdx.x] = in[y * n + x];
    __syncthreads();
    x = blockIdx.y * SIDE + threadIdx.x, y = blockIdx.x * SIDE + threadIdx.y;
    if (x < n && y < n)
        out[y * n + x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void tile32(const float *in, float *out, int n) { transpose<float, 32, 0>(in, out, n); }
__global__ void tile33(const float *in, float *out, int n) { transpose<float, 32, 1>(in, out, n); }
__global__ void tile16(const float *in, float *out, int n) { transpose<float, 16, 0>(in, out, n); }
__global__ void tile17(const float *in, float *out, int n) { transpose<float, 16, 1>(in, out, n); }
__global__ void tile_double(const float *in, float *out, int n) {
    transpose<double, 16, 0>((const double *)in, (double *)out, n);
}
__global__ void tile_float4(const float *in, float *out, int n) {
    transpose<float4, 8, 1>((const float4 *)in, (float4 *)out, n);
}
__global__ void tile_char(const float *in, float *out, int n) {
    transpose<char, 32, 0>((const char *)in, (char *)out, n);
}

__global__ void interleaved_sum(const float *in, float *out, int n) {
    __shared__ float s[256];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int step = 1; step < blockDim.x; step *= 2) {
        int at = 2 * step * t;
        if (at + step < blockDim.x)
            s[at] += s[at + step];
        __syncthreads();
    }
    if (t == 0)
        out[blockIdx.x] = s[0];
}

__global__ void every_third(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && i % 3 == 0)
        out[i + 1] = in[2 * i];
}

__global__ void stencil(const float *in, float *out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
        out[y * n + x] = in[y * n + x - 1] + in[y * n + x + 1] + in[(y - 1) * n + x];
}

__global__ void particles(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float3 p = ((const float3 *)in)[i];
        ((float3 *)out)[i] = make_float3(p.z, p.x, p.y);
    }
}

// ptxas merges the loads of a[][] four at a time, so the hardware counts fewer than the PTX has.
__global__ void product(const float *in, float *out, int n) {
    __shared__ float a[16][16], b[16][16];
    int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 16 + tx, y = blockIdx.y * 16 + ty;
    float sum = 0;
    for (int base = 0; base < n; base += 16) {
        a[ty][tx] = in[y * n + base + tx];
        b[ty][tx] = in[(base + ty) * n + x];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += a[ty][k] * b[k][tx];
        __syncthreads();
    }
    out[y * n + x] = sum;
}

#define LAUNCH(kernel, gx, gy, bx, by, n)                                                          \
    printf("case\t" #kernel " grid=%d,%d block=%d,%d n=%d\n", gx, gy, bx, by, n);                  \
    kernel<<<dim3(gx, gy), dim3(bx, by)>>>(in, out, n)

int main() {
    float *in, *out;
    cudaMalloc(&in, 1 << 18);
    cudaMalloc(&out, 1 << 18);
    LAUNCH(transpose_naive, 2, 8, 32, 8, 64);
    LAUNCH(transpose_naive, 4, 4, 16, 16, 50);
    LAUNCH(transpose_naive, 5, 7, 7, 5, 33);
    LAUNCH(tile32, 2, 2, 32, 32, 64);
    LAUNCH(tile32, 2, 2, 32, 32, 45);
    LAUNCH(tile33, 2, 2, 32, 32, 64);
    LAUNCH(tile33, 2, 2, 32, 32, 45);
    LAUNCH(tile16, 4, 4, 16, 16, 64);
    LAUNCH(tile16, 3, 3, 16, 16, 37);
    LAUNCH(tile17, 4, 4, 16, 16, 64);
    LAUNCH(tile17, 3, 3, 16, 16, 37);
    LAUNCH(tile_double, 2, 2, 16, 16, 32);
    LAUNCH(tile_double, 2, 2, 16, 16, 21);
    LAUNCH(tile_float4, 3, 3, 8, 8, 24);
    LAUNCH(tile_float4, 3, 3, 8, 8, 19);
    LAUNCH(tile_char, 2, 2, 32, 32, 50);
    LAUNCH(interleaved_sum, 4, 1, 256, 1, 1000);
    LAUNCH(interleaved_sum, 3, 1, 100, 1, 290);
    LAUNCH(every_third, 5, 1, 200, 1, 990);
    LAUNCH(stencil, 3, 6, 16, 8, 41);
    LAUNCH(particles, 4, 1, 128, 1, 500);
    LAUNCH(product, 2, 2, 16, 16, 32);
    return cudaDeviceSynchronize() != cudaSuccess;
}
