// The sum, step 2: a tree in shared memory, then one atomic per block.
//
// let n = 1M
// alloc in float[n] = i % 7
// alloc total float[1] = 0
// require gridDim.x * blockDim.x >= n  # a thread for every element
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// let rounding = max(1e-4, gridDim.x * 3e-8)  # each atomicAdd may round
// expect total[0] ~= sum(in[0:n]) tol=rounding
__global__ void sum2_divergent(const float *in, float *total, int n) {
    __shared__ float s[1024];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = i < n ? in[i] : 0;
    __syncthreads();

    // Threads 0, 2, 4, ... add a neighbour; then 0, 4, 8, ... The few that
    // work are spread over all the warps, so every warp stays busy.
    for (int gap = 1; gap < blockDim.x; gap *= 2) {
        if (t % (2 * gap) == 0 && t + gap < blockDim.x)
            s[t] += s[t + gap];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(total, s[0]);
}
