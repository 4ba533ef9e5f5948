// Filling the tile is a job of its own, with its own loop: a thread need not
// fetch the element that it will later write. The array's ends are dealt with
// there, once, and the sum needs no guard.
#define RADIUS 3

__global__ void stencil(const float *in, float *out, int n) {
    __shared__ float tile[256 + 2 * RADIUS];
    int t = threadIdx.x, start = blockIdx.x * blockDim.x;

    for (int k = t; k < blockDim.x + 2 * RADIUS; k += blockDim.x) {
        int from = start - RADIUS + k;
        tile[k] = from >= 0 && from < n ? in[from] : 0;
    }
    __syncthreads();

    float sum = 0;
    for (int d = 0; d <= 2 * RADIUS; d++)
        sum += tile[t + d];
    if (start + t < n)
        out[start + t] = sum;
}
