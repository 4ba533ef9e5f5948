// The partition mean as lecture slides give it. It is wrong: a mask says
// who takes part in a shuffle, but does not move those lanes together.
// Launch it, look at `shuffles`, then compare with partition.
//
// let n = 1M
// let threshold = 3.5
// alloc in float[n] = i % 7
// alloc out float[n]
// let m = min(n, gridDim.x * blockDim.x)
// let side = i / 32 * 2 + (in[0:m] > threshold)
// expect out[0:m] ~= mean(in[0:m], by=side)[side]
__global__ void partition_naive(const float *in, float *out,
                                float threshold, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned inside = __ballot_sync(0xffffffff, i < n);
    if (i >= n)
        return;
    float sum = in[i];
    bool above = sum > threshold;
    unsigned highs = __ballot_sync(inside, above);
    unsigned side = above ? highs : inside & ~highs; // My side's lanes.

    for (int offset = 1; offset < 32; offset *= 2)
        sum += __shfl_down_sync(side, sum, offset); // Is it on my side?
    sum = __shfl_sync(side, sum, __ffs(side) - 1);  // Ask its first lane.
    out[i] = sum / __popc(side);
}
