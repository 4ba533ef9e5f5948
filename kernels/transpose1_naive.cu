// The transpose, step 1: read along a row, write down a column. A warp's 32
// reads share 4 sectors of memory, but its 32 writes need a sector each.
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
__global__ void transpose1_naive(const float *in, float *out, int rows,
                                 int cols) {
    int col = blockIdx.x * 32 + threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += blockDim.y) {
        int row = blockIdx.y * 32 + y;
        if (row < rows && col < cols)
            out[col * rows + row] = in[row * cols + col];
    }
}
