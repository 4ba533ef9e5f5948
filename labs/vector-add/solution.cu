// blockIdx.x * blockDim.x counts the threads of all earlier blocks, so i is
// different for every thread of the grid, whatever the block's size. And since
// neighbouring threads take neighbouring elements, a warp's 32 reads are
// served together.
__global__ void vectorAdd(int *a, int *b, int *c, int size) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size) // The grid is rounded up to whole blocks.
        c[i] = a[i] + b[i];
}
