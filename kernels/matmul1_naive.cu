// The matrix product, step 1: a thread per element of c = a b. Every
// multiply-add fetches both of its numbers from global memory.
//
// let size = 256
// let block = {16, 16}
// let grid = {(size - 1) / blockDim.x + 1, (size - 1) / blockDim.y + 1}
// alloc a float[size, size] = (row + 2 * col) % 5
// alloc b float[size, size] = (3 * row + col) % 7
// alloc c float[size, size]
// require size * size < 2048M  # every index fits an int
// expect c ~= matmul(a, b)
__global__ void matmul1_naive(const float *a, const float *b, float *c,
                              int size) {
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= size || col >= size)
        return;
    float sum = 0;
    for (int k = 0; k < size; k++)
        sum += a[row * size + k] * b[k * size + col];
    c[row * size + col] = sum;
}
