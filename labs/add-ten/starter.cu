__global__ void addTen(const float *in, float *out) {
    // Your line goes here.
}
