__global__ void warpSum(const float *in, float *sums, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float v = in[i];

    // Add up the warp's 32 values of v.

    if (i % 32 == 0)
        sums[i / 32] = v;
}
