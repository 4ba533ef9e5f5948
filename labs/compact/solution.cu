// A warp books its places as a party: one atomic for all, and the ballot tells
// each lane its seat. Counting the votes below a lane is a scan of single
// bits. The warp's writes also land side by side.
__global__ void compact(const int *in, int *out, int *kept, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
    int value = i < n ? in[i] : 0;
    unsigned votes = __ballot_sync(0xffffffff, value > 0);

    int first = 0;
    if (lane == 0)
        first = atomicAdd(kept, __popc(votes));
    first = __shfl_sync(0xffffffff, first, 0);

    if (value > 0)
        out[first + __popc(votes & ((1u << lane) - 1))] = value;
}
