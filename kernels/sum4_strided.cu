// The sum, step 4: each thread first adds many elements in a register. Far
// fewer blocks are needed, and so far fewer trees and atomics.
//
// let n = 1M
// alloc in float[n] = i % 7
// alloc total float[1] = 0
// let grid = min(1024, (n + 4095) / 4096)
// require (blockDim.x & (blockDim.x - 1)) == 0  # the block must be a power of 2
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// expect total[0] ~= sum(in[0:n])
__global__ void sum4_strided(const float *in, float *total, int n) {
    __shared__ float s[1024];
    int t = threadIdx.x;

    float sum = 0;
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += stride)
        sum += in[i];
    s[t] = sum;
    __syncthreads();

    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half)
            s[t] += s[t + half];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(total, s[0]);
}
