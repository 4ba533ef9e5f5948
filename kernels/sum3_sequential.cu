// The sum, step 3: the same tree, with the working threads side by side.
//
// let n = 1M
// alloc in float[n] = i % 7
// alloc total float[1] = 0
// require gridDim.x * blockDim.x >= n  # a thread for every element
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// let rounding = max(1e-4, gridDim.x * 3e-8)  # each atomicAdd may round
// expect total[0] ~= sum(in[0:n]) tol=rounding
__global__ void sum3_sequential(const float *in, float *total, int n) {
    __shared__ float s[1024];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = i < n ? in[i] : 0;
    __syncthreads();

    // The lower half adds the upper half. Whole warps can now rest, and a
    // warp with nothing to do costs almost nothing.
    for (int left = blockDim.x; left > 1;) {
        int half = (left + 1) / 2; // Rounded up, so odd sizes work too.
        if (t + half < left)
            s[t] += s[t + half];
        __syncthreads();
        left = half;
    }
    if (t == 0)
        atomicAdd(total, s[0]);
}
