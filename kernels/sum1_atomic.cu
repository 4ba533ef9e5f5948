// The sum, step 1: one atomic per element. They queue at one address.
// Try n=16M: past 16,777,216 a float can no longer count in ones.
//
// let n = 1M
// alloc in float[n] = i % 7
// alloc total float[1] = 0
// require gridDim.x * blockDim.x >= n  # a thread for every element
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// expect total[0] ~= sum(in[0:n])
__global__ void sum1_atomic(const float *in, float *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(total, in[i]);
}
