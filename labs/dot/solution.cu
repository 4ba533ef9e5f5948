// The products are never stored: multiplying is fused into the first level of
// the sum, so memory is read once and hardly written. Most reductions are like
// this, a cheap step on each element and then the same tree.
__global__ void dot(const float *a, const float *b, float *result, int n) {
    __shared__ float s[1024];
    int t = threadIdx.x, stride = blockDim.x * gridDim.x;

    float mine = 0;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += stride)
        mine += a[i] * b[i];
    s[t] = mine;

    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            s[t] += s[t + half];
    }
    if (t == 0)
        atomicAdd(result, s[0]);
}
