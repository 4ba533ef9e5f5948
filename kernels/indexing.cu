// One thread per element: each thread writes its own global index.
//
// let n = 1M
// alloc out float[n]
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// expect out[0:min(n, gridDim.x * blockDim.x)] == float(i)
__global__ void indexing(float *out, int n) {
    // Skip the threads of all earlier blocks, then count along this one.
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)      // The last block may reach past the end.
        out[i] = i; // Try it: with grid=64, who writes out[20000]?
}
