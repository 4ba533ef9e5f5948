// Sum an array. A warp's 32 lanes pass values from register to register.
//
// let n = 1M
// alloc in float[n] = i % 7
// alloc total float[1] = 0
// require blockDim.x % 32 == 0  # shuffles need whole warps of 32 threads
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// let rounding = max(1e-4, gridDim.x * 3e-8)  # each atomicAdd may round
// expect total[0] ~= sum(in[0:n]) tol=rounding
__global__ void warpsum(const float *in, float *total, int n) {
    const unsigned FULL = 0xffffffff; // A bit per lane: all 32 take part.
    __shared__ float sums[32];        // A block has at most 32 warps.
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    float sum = 0;
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        sum += in[i];

    // Each lane adds the value `offset` lanes up. Lane 0 ends with all 32.
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(FULL, sum, offset);
    if (lane == 0)
        sums[warp] = sum; // Shuffles cannot reach another warp; this can.
    __syncthreads();

    if (warp == 0) { // The first warp sums the warps' sums in the same way.
        sum = lane < blockDim.x / 32 ? sums[lane] : 0;
        for (int offset = 16; offset > 0; offset /= 2)
            sum += __shfl_down_sync(FULL, sum, offset);
        if (lane == 0)
            atomicAdd(total, sum); // Try it: *total += sum. What is lost?
    }
}
