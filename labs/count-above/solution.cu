// A count is a sum of single bits, and a ballot gathers 32 of those in one
// step where shuffles would take five. The condition has become a value, so
// the warp never splits before it votes.
__global__ void countAbove(const float *in, float limit, int *found, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    bool yes = i < n && in[i] > limit;
    unsigned votes = __ballot_sync(0xffffffff, yes);
    if (threadIdx.x % 32 == 0)
        atomicAdd(found, __popc(votes));
}
