__global__ void vectorAdd(int *a, int *b, int *c, int size) {
    // Which element is this thread's? Does it exist?
}
