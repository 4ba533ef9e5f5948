// The shuffle sum as lecture slides give it. It is right only for blocks of
// 256 threads: try block=128 and block=512, then compare with warpsum.
//
// let n = 1M
// alloc in float[n] = i % 7
// alloc total float[1] = 0
// let rounding = max(1e-4, gridDim.x * 3e-8)  # each atomicAdd may round
// expect total[0] ~= sum(in[0:n]) tol=rounding
__global__ void warpsum256(const float *in, float *total, int n) {
    const unsigned FULL = 0xffffffff;
    __shared__ float sums[8]; // 256 threads are 8 warps.
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    float sum = 0;
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        sum += in[i];

    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(FULL, sum, offset);
    if (lane == 0)
        sums[warp] = sum;
    __syncthreads();

    if (warp == 0) { // Eight values need only three steps.
        sum = lane < 8 ? sums[lane] : 0;
        for (int offset = 4; offset > 0; offset /= 2)
            sum += __shfl_down_sync(FULL, sum, offset);
        if (lane == 0)
            atomicAdd(total, sum);
    }
}
