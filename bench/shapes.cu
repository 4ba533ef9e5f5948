// Launches that are awkward for a simulator which works a warp at a time.

__global__ void walk(const float *a, const float *b, float *c, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        c[i] = a[i] + b[i];
}

__global__ void lonely(const int *in, int *out) { out[blockIdx.x] = in[blockIdx.x] + 1; }

__global__ void histogram(const int *in, int *bins, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[in[i]], 1);
}

// Neighbouring threads take different branches, and very different numbers of rounds.
__global__ void collatz(int *rounds, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, count = 0;
    if (i >= n)
        return;
    for (long long x = i + 1; x != 1; count++)
        if (x & 1)
            x = 3 * x + 1;
        else
            x >>= 1;
    rounds[i] = count;
}
