// occupancy.cu - asks CUDA's occupancy API about kernels of many sizes. Its output on an H100 is
// occupancy.h100.tsv: registers, shared bytes (static and dynamic), threads, blocks per SM.
#include <cstdio>

template <int VALUES, int FLOATS> __global__ void hungry(float *data, int rounds) {
    __shared__ float shared[FLOATS];
    float values[VALUES];
#pragma unroll
    for (int k = 0; k < VALUES; k++)
        values[k] = data[k * rounds + threadIdx.x];
    shared[threadIdx.x % FLOATS] = values[0];
    __syncthreads();
    for (int round = 0; round < rounds; round++)
#pragma unroll
        for (int k = 0; k < VALUES; k++)
            values[k] = values[k] * values[(k + 1) % VALUES] + shared[round % FLOATS];
#pragma unroll
    for (int k = 0; k < VALUES; k++)
        data[k * rounds + threadIdx.x] = values[k];
}

template <int VALUES, int FLOATS> bool ask() {
    cudaFuncAttributes has;
    if (cudaFuncGetAttributes(&has, hungry<VALUES, FLOATS>) != cudaSuccess)
        return false;
    for (int dynamic : {0, 6300, 30000})
        for (int threads : {1, 32, 65, 96, 160, 256, 416, 640, 1024}) {
            int blocks;
            if (cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, hungry<VALUES, FLOATS>,
                                                              threads, dynamic) != cudaSuccess)
                return false;
            printf("%d\t%zu\t%d\t%d\n", has.numRegs, has.sharedSizeBytes + dynamic, threads,
                   blocks);
        }
    return true;
}

int main() {
    cudaDeviceProp device;
    if (cudaGetDeviceProperties(&device, 0) != cudaSuccess)
        return 1;
    printf("# %s\n", device.name);
    return !(ask<1, 1>() && ask<2, 4000>() && ask<16, 33>() && ask<24, 1537>() && ask<36, 2>() &&
             ask<50, 256>() && ask<80, 3000>() && ask<120, 8>() && ask<200, 1>());
}
