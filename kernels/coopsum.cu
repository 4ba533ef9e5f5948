#include <cooperative_groups.h>
namespace cg = cooperative_groups;

// warpsum again, with cooperative groups: objects that name who takes part.
//
// let n = 1M
// alloc in float[n] = i % 7
// alloc total float[1] = 0
// require blockDim.x % 32 == 0  # shuffles need whole warps of 32 threads
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// let rounding = max(1e-4, gridDim.x * 3e-8)  # each atomicAdd may round
// expect total[0] ~= sum(in[0:n]) tol=rounding
__global__ void coopsum(const float *in, float *total, int n) {
    cg::thread_block block = cg::this_thread_block();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    __shared__ float sums[32];
    int lane = warp.thread_rank();

    float sum = 0;
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        sum += in[i];

    for (int offset = 16; offset > 0; offset /= 2)
        sum += warp.shfl_down(sum, offset); // The group is the mask.
    if (lane == 0)
        sums[warp.meta_group_rank()] = sum; // Which warp is this?
    block.sync();                           // The same as __syncthreads().

    if (warp.meta_group_rank() == 0) {
        sum = lane < warp.meta_group_size() ? sums[lane] : 0;
        for (int offset = 16; offset > 0; offset /= 2)
            sum += warp.shfl_down(sum, offset);
        if (lane == 0)
            atomicAdd(total, sum);
    }
}
