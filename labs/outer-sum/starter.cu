__global__ void outerSum(const float *down, const float *across, float *table,
                         int height, int width) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    // Find the row, then the entry's place in table.
}
