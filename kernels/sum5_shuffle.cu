// The sum, step 5: shuffles take the place of the tree. A block of 256
// threads now waits at one barrier instead of nine.
//
// let n = 1M
// alloc in float[n] = i % 7
// alloc total float[1] = 0
// let grid = min(1024, max(1, n / 4096))
// require blockDim.x % 32 == 0  # shuffles need whole warps of 32 threads
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// let rounding = max(1e-4, gridDim.x * 3e-8)  # each atomicAdd may round
// expect total[0] ~= sum(in[0:n]) tol=rounding
__global__ void sum5_shuffle(const float *in, float *total, int n) {
    const unsigned FULL = 0xffffffff;
    __shared__ float sums[32];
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

    if (warp == 0) {
        sum = lane < blockDim.x / 32 ? sums[lane] : 0;
        for (int offset = 16; offset > 0; offset /= 2)
            sum += __shfl_down_sync(FULL, sum, offset);
        if (lane == 0)
            atomicAdd(total, sum);
    }
}
