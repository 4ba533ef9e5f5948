// Something has to go down a column. Shared memory is the place for it, since
// it has no sectors to waste. It has banks instead, and the spare 33rd slot
// starts each row one bank further on, so a column touches all 32.
#define TILE 32

__global__ void transpose(const float *in, float *out, int height, int width) {
    __shared__ float tile[TILE][TILE + 1];
    int tx = threadIdx.x, ty = threadIdx.y;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;

    if (top + ty < height && left + tx < width)
        tile[ty][tx] = in[(top + ty) * width + left + tx];
    __syncthreads();
    if (left + ty < width && top + tx < height)
        out[(left + ty) * height + top + tx] = tile[tx][ty];
}
