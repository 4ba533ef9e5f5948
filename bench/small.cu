// A first homework: add two vectors, and check the result.
#include <stdio.h>

__global__ void add(const int *a, const int *b, int *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

int main() {
    const int n = 50000;
    static int host[n];
    int *a, *c, wrong = 0;
    for (int i = 0; i < n; i++)
        host[i] = i;
    cudaMalloc(&a, sizeof host);
    cudaMalloc(&c, sizeof host);
    cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
    add<<<(n + 255) / 256, 256>>>(a, a, c, n);
    cudaMemcpy(host, c, sizeof host, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; i++)
        wrong += host[i] != 2 * i;
    printf("%d wrong\n", wrong);
    return wrong != 0;
}
