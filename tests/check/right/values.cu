#define FULL 0xffffffff
#define GLOBAL (blockIdx.x * blockDim.x + threadIdx.x)

struct Padded { char tag; double value; short count; };

// run: copies_padding<<<1, 32>>>(raw)
__global__ void copies_padding(float *bytes) {
    __shared__ Padded staged[32];
    Padded mine;
    mine.tag = 'a';
    mine.value = threadIdx.x;
    mine.count = 1;
    staged[threadIdx.x] = mine;
    __syncthreads();
    ((Padded *)bytes)[threadIdx.x] = staged[31 - threadIdx.x];
}

__device__ Padded make(int i) {
    Padded p;
    p.tag = 1; p.value = i; p.count = 2;
    return p;
}

// run: returns_padding<<<1, 32>>>(raw)
__global__ void returns_padding(float *bytes) {
    ((Padded *)bytes)[threadIdx.x] = make(threadIdx.x);
}

// run: fetches_and_drops<<<1, 32>>>(raw, out)
__global__ void fetches_and_drops(const float *unset, float *b) {
    __shared__ float tile[32];
    float x = unset[threadIdx.x];
    tile[threadIdx.x] = x * 2;
    b[threadIdx.x] = threadIdx.x > 100 ? tile[threadIdx.x] : 0;
}

// run: set_where_used<<<1, 32>>>(in, out)
__global__ void set_where_used(const float *a, float *b) {
    float x;
    if (threadIdx.x < 10) x = a[threadIdx.x];
    __syncthreads();
    if (threadIdx.x < 10) b[threadIdx.x] = x;
}

// run: leader_broadcasts<<<2, 64>>>(ints, count, out)
__global__ void leader_broadcasts(const int *a, int *used, float *b) {
    int lane = threadIdx.x % 32, start;
    unsigned keep = __ballot_sync(FULL, a[GLOBAL] > 2);
    if (lane == 0) start = atomicAdd(used, __popc(keep));
    start = __shfl_sync(FULL, start, 0);
    if (a[GLOBAL] > 2) b[start + __popc(keep & ((1u << lane) - 1))] = GLOBAL;
}

// run: shuffle_then_guard<<<1, 32>>>(in, out, 20)
__global__ void shuffle_then_guard(const float *a, float *b, int n) {
    unsigned mask = __ballot_sync(FULL, threadIdx.x < n);
    if (threadIdx.x >= n) return;
    float sum = a[threadIdx.x];
    for (int d = 16; d > 0; d /= 2) {
        float other = __shfl_down_sync(mask, sum, d);
        if (threadIdx.x + d < n) sum += other;
    }
    if (threadIdx.x == 0) *b = sum;
}

// Only lanes 0 to 7 reach lane 0, so what the others hold does not matter.
// run: unset_lanes_are_dropped<<<1, 32>>>(in, out)
__global__ void unset_lanes_are_dropped(const float *a, float *b) {
    __shared__ float sums[32];
    if (threadIdx.x < 8) sums[threadIdx.x] = a[threadIdx.x];
    float sum = sums[threadIdx.x];
    for (int d = 4; d > 0; d /= 2) sum += __shfl_down_sync(FULL, sum, d);
    if (threadIdx.x == 0) *b = sum;
}

struct Flags { unsigned low : 3, high : 5; };

// run: bit_fields<<<1, 32>>>(count)
__global__ void bit_fields(int *b) {
    Flags flags;
    flags.low = threadIdx.x;
    flags.high = 1;
    b[threadIdx.x] = flags.low + flags.high;
}

// run: type_pun<<<1, 32>>>(count)
__global__ void type_pun(int *b) {
    union { int whole; unsigned char bytes[4]; } word;
    for (int k = 0; k < 4; k++) word.bytes[k] = k;
    b[threadIdx.x] = word.whole;
}

// run: pointer_outside_and_back<<<1, 32>>>(in, out)
__global__ void pointer_outside_and_back(const float *a, float *b) {
    __shared__ float tile[32];
    float local[4] = {1, 2, 3, 4};
    const float *from_one = a - 1;
    float *tile_from_one = tile - 1, *end = local + 4;
    tile_from_one[threadIdx.x + 1] = from_one[threadIdx.x + 1];
    b[threadIdx.x] = tile[threadIdx.x] + end[-1];
}

// run: flat_view_of_a_tile<<<1, 64>>>(out)
__global__ void flat_view_of_a_tile(float *b) {
    __shared__ float tile[8][8];
    (&tile[0][0])[threadIdx.x] = threadIdx.x;
    __syncthreads();
    b[threadIdx.x] = tile[threadIdx.x % 8][threadIdx.x / 8];
}

// run: picks_an_array<<<1, 32>>>(out)
__global__ void picks_an_array(float *b) {
    __shared__ float ping[32], pong[32];
    float *from = ping, *to = pong;
    from[threadIdx.x] = 1;
    for (int d = 1; d < 32; d *= 2) {
        __syncthreads();
        to[threadIdx.x] = from[threadIdx.x] + (threadIdx.x >= d ? from[threadIdx.x - d] : 0);
        float *swap = from; from = to; to = swap;
    }
    b[threadIdx.x] = from[threadIdx.x];
}

// run: carves_shared<<<1, 32, 416>>>(out)
__global__ void carves_shared(float *b) {
    extern __shared__ double wide[];
    int *middle = (int *)(wide + 32);
    char *narrow = (char *)(middle + 32);
    wide[threadIdx.x] = middle[threadIdx.x] = narrow[threadIdx.x] = threadIdx.x;
    __syncthreads();
    b[threadIdx.x] = wide[31 - threadIdx.x] + middle[31 - threadIdx.x] + narrow[31 - threadIdx.x];
}

// run: own_heap<<<2, 8>>>(count)
__global__ void own_heap(int *b) {
    int *p = (int *)malloc(4 * sizeof(int));
    for (int k = 0; k < 4; k++) p[k] = k;
    b[GLOBAL] = p[3];
    free(p);
}

// run: math_with_results<<<1, 32>>>(in, out)
__global__ void math_with_results(const float *a, float *b) {
    float s, c, whole;
    int exponent;
    sincosf(a[threadIdx.x] * 1e6f, &s, &c);
    b[threadIdx.x] = s + c + frexpf(s, &exponent) + modff(c, &whole) + exponent + whole + pow((double)s, 3.0) + sin(1e22 * c);
}

// run: long_but_finite<<<1, 1>>>(count)
__global__ void long_but_finite(int *b) {
    int steps = 0;
    for (int start = 1; start < 1000; start++)
        for (int x = start; x != 1; x = x % 2 ? 3 * x + 1 : x / 2) steps++;
    *b = steps;
}

__device__ float *middle(float *row) { return row + 2; }

__device__ const float *larger(const float *a, const float *b) {
    float values[2] = {*a, *b};
    return values[threadIdx.x % 2] > values[1] ? a : b;
}

// run: returns_the_callers_array<<<1, 32>>>(in, out)
__global__ void returns_the_callers_array(const float *a, float *b) {
    float row[4] = {1, 2, 3, 4};
    b[threadIdx.x] = *larger(middle(row), a);
}
