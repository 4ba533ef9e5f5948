__global__ void histogram(const unsigned char *data, unsigned *bins, int n) {
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        bins[data[i]]++;
}
