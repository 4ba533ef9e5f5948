// Tiles of several warps. From sm_80 on they meet in shared memory that the GPU reserves.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

__global__ void wide_tiles(int *out) {
    __shared__ int slots[12 * 1024]; // all that a block may have
    int t = threadIdx.x;
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    slots[t] = t;
    tile.sync();
    out[t] = 1000 * cg::reduce(tile, t, cg::plus<int>()) + slots[t ^ 32];
}
