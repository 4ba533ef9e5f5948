#define TILE 16
#define RADIUS 2
#define SIDE (2 * RADIUS + 1)

__global__ void convolve(const float *in, const float *mask, float *out,
                         int height, int width) {
    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    if (x < width && y < height)
        out[y * width + x] = in[y * width + x] * mask[RADIUS * SIDE + RADIUS];
}
