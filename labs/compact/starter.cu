__global__ void compact(const int *in, int *out, int *kept, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && in[i] > 0) {
        out[*kept] = in[i];
        atomicAdd(kept, 1);
    }
}
