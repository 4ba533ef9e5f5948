// The sum, step 4: each thread first adds many elements in a register. Far
// fewer blocks are needed, and so far fewer trees and atomics.
//
// let n = 1M
// alloc in float[n] = i % 7
// alloc total float[1] = 0
// let grid = min(1024, max(1, n / 4096))
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// let rounding = max(1e-4, gridDim.x * 3e-8)  # each atomicAdd may round
// expect total[0] ~= sum(in[0:n]) tol=rounding
__global__ void sum4_strided(const float *in, float *total, int n) {
    __shared__ float s[1024];
    int t = threadIdx.x;

    float sum = 0;
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += stride)
        sum += in[i];
    s[t] = sum;
    __syncthreads();

    for (int left = blockDim.x; left > 1;) {
        int half = (left + 1) / 2; // Rounded up, so odd sizes work too.
        if (t + half < left)
            s[t] += s[t + half];
        __syncthreads();
        left = half;
    }
    if (t == 0)
        atomicAdd(total, s[0]);
}
