// x goes with the column because x is what changes within a warp: its threads
// then write neighbouring entries. One guard on r * width + c would not do. A
// spare thread to the right of a row would land in the next row.
__global__ void outerSum(const float *down, const float *across, float *table,
                         int height, int width) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r < height && c < width)
        table[r * width + c] = down[r] + across[c];
}
