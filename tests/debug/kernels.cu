struct Pair {
    int key;
    float weight;
};

__device__ int square(int x) {
    int product = x * x; // SQUARE
    return product;
}

// Each thread's values follow from its index, so the test can work them out for itself.
__global__ void tour(int *out) {
    __shared__ int tile[2][32];
    int t = threadIdx.x; // FIRST
    int id = blockIdx.x * 64 + t;
    int unset;
    Pair pair = {id, t * 0.5f};
    int own[3] = {t, t + 1, t + 2};
    int sum = 0; // ZERO
    for (int k = 0; k < 3; k++)
        sum += square(own[k]); // CALL
    if (t % 2 == 0)            // BRANCH
        sum = -sum;            // EVEN
    else
        sum = sum + 1000;       // ODD
    tile[t / 32][t % 32] = sum; // JOIN
    __syncthreads();            // BARRIER
    int *mine = &out[id];
    int other = __shfl_xor_sync(~0u, sum, 1); // SHUFFLE
    unset = other + pair.key;
    *mine = unset; // STORE
}

__global__ void overrun(int *out) {
    for (int i = threadIdx.x; i < 100; i += 32)
        out[i] = i; // OVERRUN
}

__global__ void plane(int *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= 7)
        return;
    out[y * 7 + x] = 1; // PLANE
}

__global__ void endless(volatile int *out) {
    while (out[0] == 0) // SPIN
        ;
}

__device__ int factorial(int n) {
    if (n <= 1)
        return 1; // BASE
    int below = factorial(n - 1);
    return n * below;
}

__global__ void recurse(int *out) {
    int product = factorial(4);
    out[0] = product;
}

__device__ void descend(int n, int *above) {
    int here[1] = {10 * n};
    *above += 1;
    if (n > 0)
        descend(n - 1, here);
    else
        *above += 2; // BOTTOM
}

__global__ void uneven(int *out) {
    descend(threadIdx.x + 1, out + threadIdx.x);
}

__global__ void forgetful(int *out) {
    int x = threadIdx.x;
    bool small = x > 1 && x < 4;
    if (x < 9)
        out[x] = 1;
    out[x] = small;
    x = x * 2;  // DROPPED
    out[0] = 1; // USE
}

__global__ void racy(int *out) {
    __shared__ int tile[64];
    int t = threadIdx.x;
    tile[t] = t;
    out[t] = t < 32 ? tile[t + 32] : 0; // READ
    if (t < 4) {
        int next = __shfl_down_sync(0xf, t, 2);
        out[64 + t] = next; // UNDEFINED
    }
}

__device__ float weigh(int times, Pair pair) {
    return times * pair.key * pair.weight; // WEIGH
}

__global__ void by_value(int *out, int2 given) {
    Pair pair = {given.y + (int)threadIdx.x, 0.5f};
    out[threadIdx.x] = weigh(given.x, pair);
}

__global__ void dynamic(int *out) {
    extern __shared__ unsigned short halves[];
    halves[threadIdx.x] = 60000 + threadIdx.x;
    out[threadIdx.x] = halves[threadIdx.x]; // DYNAMIC
}
