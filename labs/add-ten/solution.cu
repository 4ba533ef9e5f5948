// On a CPU this would be a loop over t. Here the launch is the loop: every
// value of t has a thread, and the kernel is only the loop's body.
__global__ void addTen(const float *in, float *out) {
    int t = threadIdx.x;
    out[t] = in[t] + 10;
}
