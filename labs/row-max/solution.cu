// Any operation that can be regrouped fits the tree. What must change with it
// is the starting value: it has to lose against every real element, or threads
// with nothing to read would win a row of negative numbers.
__global__ void rowMax(const float *in, float *out, int width) {
    __shared__ float best[256];
    const float *row = in + blockIdx.x * width;
    int t = threadIdx.x;

    float mine = -INFINITY;
    for (int c = t; c < width; c += blockDim.x)
        mine = fmaxf(mine, row[c]);
    best[t] = mine;

    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            best[t] = fmaxf(best[t], best[t + half]);
    }
    if (t == 0)
        out[blockIdx.x] = best[0];
}
