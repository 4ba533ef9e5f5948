#define RADIUS 3

__global__ void stencil(const float *in, float *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0;
    for (int d = -RADIUS; d <= RADIUS; d++)
        sum += in[i + d];
    out[i] = sum;
}
