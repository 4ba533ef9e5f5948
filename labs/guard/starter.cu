__global__ void square(const float *in, float *out, int n) {
    int t = threadIdx.x;
    out[t] = in[t] * in[t];
}
