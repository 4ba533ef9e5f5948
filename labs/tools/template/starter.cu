__global__ void twice(const float *in, float *out, int n) {
    // Your code goes here.
}
