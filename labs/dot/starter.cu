__global__ void dot(const float *a, const float *b, float *result, int n) {
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        atomicAdd(result, a[i] * b[i]);
}
