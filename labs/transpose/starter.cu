#define TILE 32

__global__ void transpose(const float *in, float *out, int height, int width) {
    int c = blockIdx.x * TILE + threadIdx.x;
    int r = blockIdx.y * TILE + threadIdx.y;
    if (r < height && c < width)
        out[c * height + r] = in[r * width + c];
}
