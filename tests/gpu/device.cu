// Kernels that go wrong on a GPU, or do there what the built-in ones do not.

// alloc out float[32] = 0
__global__ void wild(float *out) {
    out[threadIdx.x + (1LL << 33)] = 1;
}

// Ends after some seconds on a GPU.
// alloc out float[32] = 0
__global__ void slow(float *out) {
    out[threadIdx.x] = 1;
    for (long long start = clock64(); clock64() - start < 10000000000LL;) {
    }
}

__global__ void two_arrays(char *a, char *b) {
    a[0] = b[0] = 1;
}

// let grid = 64
// alloc total int[1] = 0
__global__ void tally(int *total) {
    *total += 1 + blockIdx.x % 3 * threadIdx.x;
}

// alloc in float[4096] = rand()
// alloc out float[4096]
__global__ void fused(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float square = in[i] * in[i];
    out[i] = square + 0.3f;
}

__device__ int calls = 5;

// Writes every second element, each with the byte that marks unwritten ones.
// let grid = 1
// let block = 4
// alloc out uchar[8]
__global__ void sparse(unsigned char *out) {
    out[2 * threadIdx.x] = threadIdx.x % 2 ? 0xf5 : 0xc3;
    if (threadIdx.x == 3)
        printf("call %d\n", ++calls);
}

// Doubles, halves of a warp that go their own ways, and a segment narrower than the warp.
// let block = 64
// alloc out double[64]
__global__ void halves(double *out) {
    double x = threadIdx.x + 0.25;
    if (threadIdx.x % 32 < 16)
        x += __shfl_up_sync(0xffff, x, 3, 8);
    else
        x += __shfl_sync(0xffff0000, x, 20);
    out[threadIdx.x] = x + __any_sync(0xffffffff, x > 50);
}

// Its blocks depend on each other, through what the atomic returns.
// let n = 512K
// alloc count int[1] = 0
// alloc out int[n]
// expect count[0] == (n + 2) / 3
__global__ void compact(int *count, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && i % 3 == 0)
        out[atomicAdd(count, 1)] = i;
}
