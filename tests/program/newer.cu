// What NVIDIA's headers do differently from sm_80 on, and for a thread_group from sm_90 on.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_pipeline.h>
#include <stdio.h>

namespace cg = cooperative_groups;

__device__ float4 numbers = {1, 3, 5, 7};

__global__ void copy() {
    __shared__ float4 s[2];
    cg::thread_group block = cg::this_thread_block();
    if (block.thread_rank() == 1) {
        __pipeline_memcpy_async(&s[0], &numbers, 16);
        __pipeline_memcpy_async(&s[1], &numbers, 16, 8); // the last 8 bytes are zeros
        __pipeline_commit();
        __pipeline_wait_prior(0);
    }
    block.sync();
    if (block.thread_rank() == 0)
        printf("%g %g\n", s[0].x + s[0].y + s[0].z + s[0].w,
               6 * (s[1].x + s[1].y + s[1].z + s[1].w));
}

__global__ void wide() {
    auto tile = cg::tiled_partition<64>(cg::this_thread_block());
    int total = cg::reduce(tile, (int)threadIdx.x, cg::plus<int>());
    if (threadIdx.x == 100)
        printf("%d\n", total); // 64 + 65 + ... + 127
}

int main() {
    copy<<<1, 32>>>();
    cudaDeviceSynchronize();
    wide<<<1, 128>>>();
    cudaDeviceSynchronize();
}
