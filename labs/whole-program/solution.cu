// The device has a memory of its own, so each array exists twice. A launch
// returns at once, but the copy after it waits for the kernel to end: no
// other waiting is needed.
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

    size_t bytes = n * sizeof(float);
    float *deviceA, *deviceB, *deviceC;
    cudaMalloc(&deviceA, bytes);
    cudaMalloc(&deviceB, bytes);
    cudaMalloc(&deviceC, bytes);
    cudaMemcpy(deviceA, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(deviceB, b, bytes, cudaMemcpyHostToDevice);
    multiply<<<(n + 255) / 256, 256>>>(deviceA, deviceB, deviceC, n);
    cudaMemcpy(c, deviceC, bytes, cudaMemcpyDeviceToHost);
    cudaFree(deviceA);
    cudaFree(deviceB);
    cudaFree(deviceC);

    wbSolution(args, c, n);
    free(a);
    free(b);
    free(c);
}
