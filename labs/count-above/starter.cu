__global__ void countAbove(const float *in, float limit, int *found, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && in[i] > limit)
        atomicAdd(found, 1);
}
