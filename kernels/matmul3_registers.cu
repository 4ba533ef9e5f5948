// The matrix product, step 3: 4 by 4 outputs in each thread's registers.
// Eight shared loads now feed 16 multiply-adds; before, two fed one.
// It has a sixteenth of the blocks, so it wins only on large matrices.
//
// let size = 256
// let block = {16, 16}
// let grid = {(size + 63) / 64, (size + 63) / 64}
// alloc a float[size, size] = (row + 2 * col) % 5
// alloc b float[size, size] = (3 * row + col) % 7
// alloc c float[size, size]
// require size * size < 2048M  # every index fits an int
// require blockDim.x == 16 && blockDim.y == 16  # the size of a tile
// expect c ~= matmul(a, b)
__global__ void matmul3_registers(const float *a, const float *b, float *c,
                                  int size) {
    __shared__ float as[64][16], bs[16][64];
    int x = threadIdx.x, y = threadIdx.y;
    // My outputs lie 16 apart, so that a warp still works along rows.
    int top = blockIdx.y * 64 + y, left = blockIdx.x * 64 + x;

    float sums[4][4] = {};
    for (int at = 0; at < size; at += 16) {
        for (int p = 0; p < 64; p += 16) {
            int row = top + p, col = left + p;
            bool in_a = row < size && at + x < size;
            bool in_b = at + y < size && col < size;
            as[y + p][x] = in_a ? a[row * size + at + x] : 0;
            bs[y][x + p] = in_b ? b[(at + y) * size + col] : 0;
        }
        __syncthreads();
        for (int k = 0; k < 16; k++) // The compiler reads each value once.
            for (int r = 0; r < 4; r++)
                for (int q = 0; q < 4; q++)
                    sums[r][q] += as[y + 16 * r][k] * bs[k][x + 16 * q];
        __syncthreads();
    }
    for (int r = 0; r < 4; r++)
        for (int q = 0; q < 4; q++)
            if (top + 16 * r < size && left + 16 * q < size)
                c[(top + 16 * r) * size + left + 16 * q] = sums[r][q];
}
