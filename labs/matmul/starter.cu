__global__ void matmul(const float *a, const float *b, float *c,
                       int m, int k, int n) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    // One element of c.
}
