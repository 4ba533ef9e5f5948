// In each pass a warp reads one element of a, the same for all its lanes, and
// neighbouring elements of b. Both are cheap. But every element is fetched
// again by each thread that needs it, which is what tiled-matmul mends.
__global__ void matmul(const float *a, const float *b, float *c,
                       int m, int k, int n) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r >= m || col >= n)
        return;
    float sum = 0;
    for (int j = 0; j < k; j++)
        sum += a[r * k + j] * b[j * n + col];
    c[r * n + col] = sum;
}
