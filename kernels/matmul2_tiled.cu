// The matrix product, step 2: a block copies a tile of a and one of b into
// shared memory. Each number fetched then serves 16 threads.
//
// let size = 256
// let block = {16, 16}
// let grid = {(size + 15) / 16, (size + 15) / 16}
// alloc a float[size, size] = (row + 2 * col) % 5
// alloc b float[size, size] = (3 * row + col) % 7
// alloc c float[size, size]
// require size * size < 2048M  # every index fits an int
// require blockDim.x == 16 && blockDim.y == 16  # the size of a tile
// expect c ~= matmul(a, b)
__global__ void matmul2_tiled(const float *a, const float *b, float *c,
                              int size) {
    __shared__ float as[16][16], bs[16][16];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;

    float sum = 0;
    for (int at = 0; at < size; at += 16) {
        // Past the matrix's edge, a 0 adds nothing.
        int along = at + x, down = at + y;
        as[y][x] = row < size && along < size ? a[row * size + along] : 0;
        bs[y][x] = down < size && col < size ? b[down * size + col] : 0;
        __syncthreads(); // The tiles are full.
        for (int k = 0; k < 16; k++)
            sum += as[y][k] * bs[k][x];
        __syncthreads(); // Everyone has finished with them.
    }
    if (row < size && col < size)
        c[row * size + col] = sum;
}
