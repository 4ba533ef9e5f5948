// Two reductions whose results go back to every thread. With the largest
// number subtracted, the largest exponential is exactly 1: the sum can neither
// overflow nor be 0.
__device__ float combine(float mine, bool largest) {
    __shared__ float s[256];
    int t = threadIdx.x;
    s[t] = mine;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half)
            s[t] = largest ? fmaxf(s[t], s[t + half]) : s[t] + s[t + half];
        __syncthreads();
    }
    float result = s[0];
    __syncthreads(); // All have read s[0] before the next call writes it.
    return result;
}

__global__ void softmax(const float *in, float *out, int width) {
    in += blockIdx.x * width;
    out += blockIdx.x * width;

    float top = -INFINITY;
    for (int c = threadIdx.x; c < width; c += blockDim.x)
        top = fmaxf(top, in[c]);
    top = combine(top, true);

    float sum = 0;
    for (int c = threadIdx.x; c < width; c += blockDim.x)
        sum += expf(in[c] - top);
    sum = combine(sum, false);

    for (int c = threadIdx.x; c < width; c += blockDim.x)
        out[c] = expf(in[c] - top) / sum;
}
