// A block needs 20 x 20 pixels for its 16 x 16 results. Fetching them once
// takes 400 reads of global memory in place of 6400. One flat loop fills the
// tile, so edges and corners are no special cases.
#define TILE 16
#define RADIUS 2
#define SIDE (2 * RADIUS + 1)
#define WIDE (TILE + 2 * RADIUS)

__global__ void convolve(const float *in, const float *mask, float *out,
                         int height, int width) {
    __shared__ float tile[WIDE][WIDE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;

    for (int s = ty * TILE + tx; s < WIDE * WIDE; s += TILE * TILE) {
        int y = top - RADIUS + s / WIDE, x = left - RADIUS + s % WIDE;
        bool inside = y >= 0 && y < height && x >= 0 && x < width;
        tile[s / WIDE][s % WIDE] = inside ? in[y * width + x] : 0;
    }
    __syncthreads();

    float sum = 0;
    for (int j = 0; j < SIDE; j++)
        for (int k = 0; k < SIDE; k++)
            sum += mask[j * SIDE + k] * tile[ty + j][tx + k];
    if (top + ty < height && left + tx < width)
        out[(top + ty) * width + left + tx] = sum;
}
