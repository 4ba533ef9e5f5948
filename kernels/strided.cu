// Double every element. A grid of any size covers an array of any length.
//
// let n = 1M
// alloc in float[n] = i % 7
// alloc out float[n]
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// expect out[0:n] == 2 * in[0:n]
__global__ void strided(const float *in, float *out, int n) {
    int stride = blockDim.x * gridDim.x; // All the threads of the grid.
    // Each pass moves the whole grid along, so no two threads ever meet.
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        out[i] = 2 * in[i];
}
