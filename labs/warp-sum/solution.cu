// This is the tree of block-sum in registers. A shuffle waits for the lanes in
// its mask, so it needs no barrier. A lane that had returned would send no
// value at all, which is why spare lanes stay and bring a 0.
__global__ void warpSum(const float *in, float *sums, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = i < n ? in[i] : 0;
    for (int d = 16; d > 0; d /= 2)
        v += __shfl_down_sync(0xffffffff, v, d);
    if (i % 32 == 0 && i < n)
        sums[i / 32] = v;
}
