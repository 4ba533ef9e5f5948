// 1024 numbers take 10 rounds, not 1023 additions in a row. Folding the upper
// half onto the lower keeps the busy threads side by side, so whole warps
// drop out together and neighbours never meet in one bank.
__global__ void blockSum(const float *in, float *partial, int n) {
    __shared__ float s[1024];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = i < n ? in[i] : 0; // A spare thread still fills its slot.

    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads(); // The round before is complete.
        if (t < half)
            s[t] += s[t + half];
    }
    if (t == 0)
        partial[blockIdx.x] = s[0];
}
