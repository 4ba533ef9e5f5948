#include <wb.h>

__global__ void multiply(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] * b[i];
}

int main(int argc, char **argv) {
    wbArg_t args = wbArg_read(argc, argv);
    int n;
    float *a = (float *)wbImport(wbArg_getInputFile(args, 0), &n);
    float *b = (float *)wbImport(wbArg_getInputFile(args, 1), &n);
    float *c = (float *)calloc(n, sizeof(float));

    // Allocate, copy, launch, copy back, free.

    wbSolution(args, c, n);
    free(a);
    free(b);
    free(c);
}
