// Each block gets a private copy of the counters. Its threads still collide,
// but in fast shared memory and only with one another. Global memory sees at
// most 256 atomic adds for each block, however long the data is.
__global__ void histogram(const unsigned char *data, unsigned *bins, int n) {
    __shared__ unsigned mine[256];
    int t = threadIdx.x;

    for (int v = t; v < 256; v += blockDim.x)
        mine[v] = 0; // Shared memory starts with no values at all.
    __syncthreads(); // Cleared.

    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += stride)
        atomicAdd(&mine[data[i]], 1);
    __syncthreads(); // Counted.

    for (int v = t; v < 256; v += blockDim.x)
        if (mine[v] > 0)
            atomicAdd(&bins[v], mine[v]);
}
