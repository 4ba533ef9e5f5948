// The transpose, step 2: turn a tile round in shared memory, so that global
// memory is both read and written along rows.
//
// let rows = 1024
// let cols = 1024
// let block = {32, 8}
// let grid = {(cols + 31) / 32, (rows + 31) / 32}
// alloc in float[rows, cols] = i
// alloc out float[cols, rows]
// require blockDim.x == 32  # a warp moves a row of a 32 by 32 tile
// require rows * cols < 2048M  # every index fits an int
// expect out == transpose(in)
__global__ void transpose2_tiled(const float *in, float *out, int rows,
                                 int cols) {
    __shared__ float tile[32][32]; // A column lies all in one bank.
    int top = blockIdx.y * 32, left = blockIdx.x * 32, x = threadIdx.x;

    for (int y = threadIdx.y; y < 32; y += blockDim.y)
        if (top + y < rows && left + x < cols)
            tile[y][x] = in[(top + y) * cols + left + x];
    __syncthreads();

    for (int y = threadIdx.y; y < 32; y += blockDim.y)
        if (left + y < cols && top + x < rows)
            out[(left + y) * rows + top + x] = tile[x][y];
}
