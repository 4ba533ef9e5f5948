// A thread belongs to an element of the output, and gathers whatever that
// needs. No two threads then write to one place, so none has to wait.
__global__ void toGrey(const unsigned char *colour, unsigned char *grey,
                       int height, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int p = y * width + x;
    const unsigned char *rgb = colour + 3 * p;
    int weighted = 77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2];
    grey[p] = weighted / 256;
}
