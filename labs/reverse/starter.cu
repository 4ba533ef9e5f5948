__global__ void reverse(int *data) {
    __shared__ int tile[1024];
    int t = threadIdx.x, start = blockIdx.x * blockDim.x;
    tile[t] = data[start + t];
    data[start + t] = tile[blockDim.x - 1 - t];
}
