__global__ void softmax(const float *in, float *out, int width) {
    in += blockIdx.x * width;
    out += blockIdx.x * width;
    if (threadIdx.x > 0)
        return;
    float sum = 0;
    for (int c = 0; c < width; c++)
        sum += expf(in[c]);
    for (int c = 0; c < width; c++)
        out[c] = expf(in[c]) / sum;
}
