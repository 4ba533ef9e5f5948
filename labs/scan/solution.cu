// After the round with distance d, each slot holds the sum of the 2d elements
// that end there. Unlike in a sum's tree, a slot is both read and written in
// one round, so each round has two barriers.
__global__ void scan(const int *in, int *out, int n) {
    __shared__ int s[1024];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = i < n ? in[i] : 0;

    for (int d = 1; d < blockDim.x; d *= 2) {
        __syncthreads(); // All have written.
        int left = t >= d ? s[t - d] : 0;
        __syncthreads(); // All have read.
        s[t] += left;
    }
    if (i < n)
        out[i] = s[t];
}
