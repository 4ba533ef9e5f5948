// A spare thread cannot be left out of a launch, but it can do nothing. The
// read needs the guard as much as the write: it too is outside the array.
__global__ void square(const float *in, float *out, int n) {
    int t = threadIdx.x;
    if (t < n)
        out[t] = in[t] * in[t];
}
