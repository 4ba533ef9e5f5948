__global__ void blockSum(const float *in, float *partial, int n) {
    __shared__ float s[1024];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = i < n ? in[i] : 0;

    // Fold s until s[0] holds the sum.

    if (t == 0)
        partial[blockIdx.x] = s[0];
}
