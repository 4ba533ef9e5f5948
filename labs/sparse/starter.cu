__global__ void sparseProduct(const int *starts, const int *columns,
                              const float *values, const float *x, float *y,
                              int height) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // Which row is this thread's, and which of that row's entries?
}
