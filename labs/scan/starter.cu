__global__ void scan(const int *in, int *out, int n) {
    __shared__ int s[1024];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    s[t] = i < n ? in[i] : 0;
    __syncthreads();

    // Make s[t] the sum of s[0] to s[t].

    if (i < n)
        out[i] = s[t];
}
