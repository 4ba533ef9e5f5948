// One warp loads, stores and adds through a table of indices: the cases of patterns.h100.tsv.
// Prints each case as its size in bytes and 32 element indices, with -1 for an inactive lane.
#include <cstdio>
#include <random>

struct Pattern {
    int index[32]; // negative: the lane is inactive
};

template <class T> __global__ void touch(const T *in, T *out, Pattern pattern, int zero) {
    __shared__ T tile[2048];
    int i = pattern.index[threadIdx.x];
    if (i >= 0)
        tile[i] = in[i];
    __syncthreads();
    if (i >= 0)
        out[i] = tile[i + zero];
    __syncthreads();
    if (i >= 0 && sizeof(T) == 4) {
        atomicAdd((int *)tile + i + zero, threadIdx.x + 2);
        atomicAdd((int *)out + i, threadIdx.x + 2);
    }
}

static char *in, *out;

template <class F> void run(int size, F index) {
    Pattern pattern;
    bool any = false;
    for (int lane = 0; lane < 32; lane++)
        any |= (pattern.index[lane] = index(lane)) >= 0;
    if (!any)
        return;
    printf("case\t%d\t", size);
    for (int lane = 0; lane < 32; lane++)
        printf("%d%c", pattern.index[lane], lane == 31 ? '\n' : ' ');
    switch (size) {
    case 1: touch<<<1, 32>>>(in, out, pattern, 0); break;
    case 2: touch<<<1, 32>>>((short *)in, (short *)out, pattern, 0); break;
    case 4: touch<<<1, 32>>>((int *)in, (int *)out, pattern, 0); break;
    case 8: touch<<<1, 32>>>((double *)in, (double *)out, pattern, 0); break;
    default: touch<<<1, 32>>>((float4 *)in, (float4 *)out, pattern, 0);
    }
}

int main() {
    cudaMalloc(&in, 1 << 16);
    cudaMalloc(&out, 1 << 16);
    std::mt19937 random(1);
    const unsigned masks[] = {0x1, 0x3, 0xff, 0x1ff, 0xffff, 0x1ffff, 0xffffff, 0xffff0000,
                              0xff00, 0x00ff00ff, 0x55555555, 0x11111111, 0x33333333, 0x80000001};
    for (int size : {4, 8, 16, 1, 2}) {
        for (int stride : {0, 1, 2, 3, 4, 8, 16, 32, 33})
            run(size, [=](int lane) { return lane * stride; });
        for (int group : {2, 4, 8, 16})
            for (int stride : {1, 8, 32}) {
                run(size, [=](int lane) { return lane / group * stride; });
                run(size, [=](int lane) { return lane % group * stride; });
            }
        if (size < 4)
            continue;
        for (unsigned mask : masks)
            for (int stride : {0, 1, 16})
                run(size, [=](int lane) { return mask >> lane & 1 ? lane * stride : -1; });
    }
    // Random tables, in which lanes may copy a neighbour, since wide loads depend on that.
    for (int trial = 0; trial < 132; trial++) {
        const int sizes[] = {8, 16, 4, 8, 16, 1, 8, 16, 2}, ranges[] = {2, 8, 16, 32, 64, 2048};
        int range = ranges[random() % 6], table[32];
        int ignored[2] = {int(random() % 5), int(random() % 5)};
        if (random() % 3)
            ignored[1] = ignored[0];
        unsigned mask = random() % 2 ? ~0u : random();
        if (random() % 4 == 0)
            mask &= masks[random() % 14];
        for (int &entry : table)
            entry = random() % range;
        run(sizes[trial % 9], [&](int lane) {
            return mask >> lane & 1 ? table[lane & ~ignored[lane / 16]] : -1;
        });
    }
    return cudaDeviceSynchronize() != cudaSuccess;
}
