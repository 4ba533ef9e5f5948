#define TILE 16

__global__ void tiledMatmul(const float *a, const float *b, float *c,
                            int m, int k, int n) {
    int col = blockIdx.x * TILE + threadIdx.x;
    int r = blockIdx.y * TILE + threadIdx.y;
    if (r < m && col < n) {
        float sum = 0;
        for (int j = 0; j < k; j++)
            sum += a[r * k + j] * b[j * n + col];
        c[r * n + col] = sum;
    }
}
