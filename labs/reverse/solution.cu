// The warps of a block run in any order, and nothing but a barrier makes one
// wait for another. Wherever a thread reads what another wrote, a barrier must
// stand between the write and the read.
__global__ void reverse(int *data) {
    __shared__ int tile[1024];
    int t = threadIdx.x, start = blockIdx.x * blockDim.x;
    tile[t] = data[start + t];
    __syncthreads();
    data[start + t] = tile[blockDim.x - 1 - t];
}
