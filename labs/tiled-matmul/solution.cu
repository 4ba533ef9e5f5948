// The arithmetic is the same, but each number fetched now serves 16 threads.
// The second barrier is the one that people forget: without it a quick warp
// refills a tile that a slow one is still reading.
#define TILE 16

__global__ void tiledMatmul(const float *a, const float *b, float *c,
                            int m, int k, int n) {
    __shared__ float ofA[TILE][TILE], ofB[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int col = blockIdx.x * TILE + tx, r = blockIdx.y * TILE + ty;

    float sum = 0;
    for (int at = 0; at < k; at += TILE) {
        ofA[ty][tx] = r < m && at + tx < k ? a[r * k + at + tx] : 0;
        ofB[ty][tx] = at + ty < k && col < n ? b[(at + ty) * n + col] : 0;
        __syncthreads(); // The tiles are full.
        for (int j = 0; j < TILE; j++)
            sum += ofA[ty][j] * ofB[j][tx];
        __syncthreads(); // Nobody needs them any more.
    }
    if (r < m && col < n)
        c[r * n + col] = sum;
}
