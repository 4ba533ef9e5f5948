// Three levels, each using the cheapest way to talk that it has. A thread adds
// in a register, a warp with shuffles, and a block through shared memory. Only
// then does one atomic add for the whole block reach global memory, where all
// blocks would otherwise queue for one address.
__device__ float warpSum(float v) {
    for (int d = 16; d > 0; d /= 2)
        v += __shfl_down_sync(0xffffffff, v, d);
    return v;
}

__global__ void reduce(const float *in, float *total, int n) {
    __shared__ float ofWarp[32]; // 1024 threads are 32 warps.
    int t = threadIdx.x, warps = blockDim.x / 32;

    float sum = 0;
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += stride)
        sum += in[i];

    sum = warpSum(sum);
    if (t % 32 == 0)
        ofWarp[t / 32] = sum;
    __syncthreads();

    if (t < 32) {
        sum = warpSum(t < warps ? ofWarp[t] : 0);
        if (t == 0)
            atomicAdd(total, sum);
    }
}
