__global__ void rowMax(const float *in, float *out, int width) {
    const float *row = in + blockIdx.x * width;
    // Each thread finds the largest of its share; then the block combines them.
}
