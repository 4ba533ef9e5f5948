// One sum per block: each thread adds its share, then the block folds them.
//
// let n = 1M
// alloc in float[n] = i % 7
// alloc partial float[gridDim.x]
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// let busy = min(gridDim.x, (n + blockDim.x - 1) / blockDim.x)
// expect sum(partial[0:gridDim.x]) ~= sum(in[0:n])
// expect partial[0:busy] ~= sum(in[0:n], by=i / blockDim.x % gridDim.x)
__global__ void blocksum(const float *in, float *partial, int n) {
    __shared__ float s[1024]; // A slot per thread; the whole block sees it.
    int t = threadIdx.x;

    float sum = 0;
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += stride)
        sum += in[i];
    s[t] = sum;
    __syncthreads(); // Wait: other warps fill the slots that we read next.

    // Fold the upper half onto the lower until one value is left.
    for (int left = blockDim.x; left > 1;) {
        int half = (left + 1) / 2; // Rounded up, so odd sizes work too.
        if (t + half < left)
            s[t] += s[t + half];
        __syncthreads(); // Try it: delete this wait. Which threads race?
        left = half;
    }
    if (t == 0)
        partial[blockIdx.x] = s[0];
}
