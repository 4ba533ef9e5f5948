__global__ void reduce(const float *in, float *total, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        *total += in[i]; // Right on a CPU. What goes wrong here?
}
