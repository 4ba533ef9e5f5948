// Split each warp at a threshold; every element gets the mean of its side.
//
// let n = 1M
// let threshold = 3.5
// alloc in float[n] = i % 7
// alloc out float[n]
// require blockDim.x % 32 == 0  # shuffles need whole warps of 32 threads
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// let m = min(n, gridDim.x * blockDim.x)
// let side = i / 32 * 2 + (in[0:m] > threshold)
// expect out[0:m] ~= mean(in[0:m], by=side)[side]
__global__ void partition(const float *in, float *out, float threshold,
                          int n) {
    const unsigned FULL = 0xffffffff;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    bool inside = i < n; // Lanes past the end stay, to help shuffle.
    float x = inside ? in[i] : 0;
    bool above = inside && x > threshold;

    // A ballot gathers a vote from each lane into the bits of one word.
    unsigned highs = __ballot_sync(FULL, above);
    unsigned lows = __ballot_sync(FULL, inside && !above);

    // A side's lanes are scattered, so the whole warp sums each side, with
    // 0 from the others. Swapping by xor leaves the sum in every lane.
    float high = above ? x : 0, low = above ? 0 : x;
    for (int bit = 16; bit > 0; bit /= 2)
        high += __shfl_xor_sync(FULL, high, bit);
    for (int bit = 16; bit > 0; bit /= 2)
        low += __shfl_xor_sync(FULL, low, bit);

    if (inside) // __popc counts the bits that are set: the size of a side.
        out[i] = above ? high / __popc(highs) : low / __popc(lows);
}
