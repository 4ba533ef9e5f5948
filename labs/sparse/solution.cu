// A warp reads 32 neighbouring entries at a time, and a long row holds up only
// its own warp. Returning early is safe here because the whole warp shares r:
// either all its lanes reach the shuffles, or none does.
__global__ void sparseProduct(const int *starts, const int *columns,
                              const float *values, const float *x, float *y,
                              int height) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int r = i / 32, lane = i % 32;
    if (r >= height)
        return;

    float sum = 0;
    for (int j = starts[r] + lane; j < starts[r + 1]; j += 32)
        sum += values[j] * x[columns[j]];
    for (int d = 16; d > 0; d /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, d);
    if (lane == 0)
        y[r] = sum; // An empty row stores its 0 too.
}
