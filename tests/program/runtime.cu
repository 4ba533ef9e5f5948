// Prints what the runtime answers to right and wrong calls. runtime.h100.txt is the output on an
// H100 (CUDA 13.0, -arch=compute_75) of `runtime PART`, for each part that main names.
#include <assert.h>
#include <set>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRY(...) show(#__VA_ARGS__, __VA_ARGS__)
#define LAUNCH(...) __VA_ARGS__, printf("%s: %d\n", #__VA_ARGS__, cudaGetLastError())
#define VALUE(x) printf("%s = %lld\n", #x, (long long)(x))

static void show(const char *call, cudaError_t result) {
    printf("%s: %d, last %d\n", call, result, cudaGetLastError());
}

__device__ int counter = 7;
__constant__ int table[4] = {1, 2, 3, 4};
__global__ void fill(int *a, int value) {
    a[threadIdx.x] = value + table[threadIdx.x % 4];
}
__global__ void nothing() {
}
__global__ void __launch_bounds__(128) bounded() {
}
__global__ void tiled(int *a) {
    __shared__ int tile[1024];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    a[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
__global__ void say(int what) {
    printf("kernel %d\n", what);
}
__global__ void insist(int x) {
    assert(x == 1);
}
__global__ void trap() {
    __trap();
}

static int h[256], h2[256], *d, *d2, n;

static void devices() {
    TRY(cudaGetDeviceCount(NULL));
    TRY(cudaSetDevice(0));
    TRY(cudaSetDevice(99));
    TRY(cudaSetDevice(-1));
    TRY(cudaDeviceGetAttribute(&n, cudaDevAttrWarpSize, 99));
    TRY(cudaDeviceGetAttribute(&n, (cudaDeviceAttr)9999, 0));
    TRY(cudaDeviceCanAccessPeer(&n, 0, 0));
    TRY(cudaDeviceEnablePeerAccess(0, 0));
    TRY(cudaSetDeviceFlags(cudaDeviceMapHost));
    TRY(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    cudaDeviceProp p;
    TRY(cudaGetDeviceProperties(&p, 99));
    TRY(cudaGetDeviceProperties(&p, 0));
    VALUE(p.major), VALUE(p.minor), VALUE(p.multiProcessorCount), VALUE(p.warpSize);
    VALUE(p.sharedMemPerBlock), VALUE(p.sharedMemPerBlockOptin),
        VALUE(p.sharedMemPerMultiprocessor);
    VALUE(p.regsPerBlock), VALUE(p.totalConstMem), VALUE(p.memPitch), VALUE(p.l2CacheSize);
    VALUE(p.maxThreadsPerBlock), VALUE(p.maxThreadsDim[2]), VALUE(p.maxGridSize[0]);
    VALUE(p.maxGridSize[1]), VALUE(p.maxThreadsPerMultiProcessor), VALUE(p.memoryBusWidth);
    VALUE(p.maxBlocksPerMultiProcessor), VALUE(p.cooperativeLaunch), VALUE(p.unifiedAddressing);
    size_t limit;
    for (int i = 0; i < 3; i++)
        cudaDeviceGetLimit(&limit, (cudaLimit)i), VALUE(limit);
    TRY(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize), VALUE(limit);
    TRY(cudaDeviceGetLimit(&limit, (cudaLimit)99));
    int low, high;
    cudaDeviceGetStreamPriorityRange(&low, &high), VALUE(low), VALUE(high);
    const int codes[] = {0,   1,   2,   3,   4,   9,   12,  13,  17,  21,  35,  46,   98,
                         100, 101, 209, 214, 217, 400, 600, 700, 701, 702, 704, 705,  710,
                         712, 713, 715, 716, 717, 718, 719, 720, 801, 215, 999, 12345};
    for (int code : codes)
        printf("%d %s: %s\n", code, cudaGetErrorName((cudaError_t)code),
               cudaGetErrorString((cudaError_t)code));
    cudaSetDevice(99), cudaSetDevice(0);
    VALUE(cudaPeekAtLastError()), VALUE(cudaGetLastError()), VALUE(cudaGetLastError());
}

static void describe(const void *pointer) {
    cudaPointerAttributes a;
    TRY(cudaPointerGetAttributes(&a, pointer));
    printf("type %d, device %d, %d %d\n", a.type, a.device, a.devicePointer == pointer,
           a.hostPointer == pointer);
}

static void allocations() {
    int *p = h, *q;
    TRY(cudaMalloc(&p, 0)), VALUE(p == NULL);
    p = h;
    TRY(cudaMalloc(&p, 1ull << 50)), VALUE(p == NULL);
    TRY(cudaMalloc(&p, (size_t)-4));
    TRY(cudaMalloc((void **)NULL, 4));
    TRY(cudaMalloc(&p, 100)), VALUE((size_t)p % 256);
    describe(p + 1), describe(h);
    TRY(cudaFree(p + 1));
    TRY(cudaFreeHost(p));
    TRY(cudaFree(p));
    TRY(cudaFree(p));
    TRY(cudaFree(NULL));
    TRY(cudaFree(h));
    TRY(cudaFreeHost(h));
    TRY(cudaFreeHost(NULL));
    TRY(cudaMallocHost(&p, 1024));
    describe(p);
    TRY(cudaHostGetDevicePointer(&q, p, 0)), VALUE(p == q);
    LAUNCH(fill<<<1, 4>>>(q, 10));
    TRY(cudaDeviceSynchronize()), VALUE(p[3]);
    TRY(cudaMemset(p, 1, 4)), cudaDeviceSynchronize(), VALUE(p[0]);
    TRY(cudaFree(p));
    TRY(cudaFreeHost(p));
    TRY(cudaHostGetDevicePointer(&q, h, 0));
    p = (int *)aligned_alloc(4096, 4096);
    TRY(cudaHostRegister(p, 4096, 0));
    TRY(cudaHostRegister(p, 4096, 0));
    TRY(cudaHostUnregister(p));
    TRY(cudaHostUnregister(p));
    free(p);
    TRY(cudaMallocAsync(&p, 64, 0));
    TRY(cudaFreeAsync(p, 0));
}

static void copies() {
    TRY(cudaMemcpy(d, h, 1024, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy(d2, d, 1024, cudaMemcpyDeviceToDevice));
    TRY(cudaMemcpy(h2, d2 + 2, 16, cudaMemcpyDefault)), VALUE(h2[3]);
    for (int kind = 0; kind <= 5; kind++) {
        if (kind != cudaMemcpyHostToHost) {
            TRY(cudaMemcpy(d, h, 4, (cudaMemcpyKind)kind));
            TRY(cudaMemcpy(h2, d, 4, (cudaMemcpyKind)kind));
            TRY(cudaMemcpy(d2, d, 4, (cudaMemcpyKind)kind));
        }
        TRY(cudaMemcpy(h2, h, 4, (cudaMemcpyKind)kind));
    }
    TRY(cudaMemcpy(d + 1, h, 1024, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy(h2, d + 1, 1024, cudaMemcpyDeviceToHost));
    TRY(cudaMemcpy(NULL, h, 4, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy(d, NULL, 4, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy(NULL, d, 4, cudaMemcpyDeviceToHost));
    TRY(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice));
    TRY(cudaMemset(d, 0x101, 8));
    TRY(cudaMemcpyAsync(h2, d, 12, cudaMemcpyDeviceToHost)), VALUE(h2[1]), VALUE(h2[2]);
    TRY(cudaMemset(d, 0, 1028));
    TRY(cudaMemset(h2, 0, 4));
    TRY(cudaMemset(NULL, 0, 0));
    TRY(cudaMemcpy(d2, d + 1, 1024, cudaMemcpyDeviceToDevice));
    TRY(cudaMemcpyPeer(d2, 0, d, 0, 4));

    size_t size;
    void *address;
    TRY(cudaMemcpyFromSymbol(&n, counter, 4)), VALUE(n);
    TRY(cudaMemcpyToSymbol(table, h + 20, 8, 8));
    TRY(cudaMemcpyFromSymbol(h2, table, 16)), VALUE(h2[1]), VALUE(h2[3]);
    TRY(cudaMemcpyToSymbol(table, h, 20));
    TRY(cudaMemcpyToSymbol(table, h, 4, 16));
    TRY(cudaMemcpyToSymbol("table", h, 4));
    TRY(cudaMemcpyToSymbol(table, h, 4, 0, cudaMemcpyDeviceToHost));
    TRY(cudaMemcpyToSymbol(counter, d + 5, 4, 0, cudaMemcpyDeviceToDevice));
    TRY(cudaMemcpy(&counter, h, 4, cudaMemcpyHostToDevice));
    TRY(cudaGetSymbolSize(&size, table)), VALUE(size);
    TRY(cudaGetSymbolAddress(&address, n));
    TRY(cudaGetSymbolAddress(&address, counter));
    TRY(cudaMemcpy(&n, address, 4, cudaMemcpyDeviceToHost)), VALUE(n);
    TRY(cudaFree(address));
}

static void pitched() {
    int *p;
    size_t pitch;
    TRY(cudaMallocPitch(&p, &pitch, 513, 2)), VALUE(pitch), cudaFree(p);
    TRY(cudaMallocPitch(&p, &pitch, 40, 4)), VALUE(pitch);
    TRY(cudaMemcpy2D(p, pitch, h, 40, 40, 4, cudaMemcpyHostToDevice));
    TRY(cudaMemset2D(p, pitch, 0, 8, 2));
    TRY(cudaMemcpy2D(h2, 12, p, pitch, 12, 4, cudaMemcpyDeviceToHost));
    VALUE(h2[4]), VALUE(h2[5]), VALUE(h2[10]);
    TRY(cudaMemcpy2D(p, pitch, h, 20, 40, 4, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy2D(p, pitch, h, 40, 40, 5, cudaMemcpyHostToDevice));
    TRY(cudaMemset2D(p, 4, 0, 8, 2));
    cudaFree(p);
    cudaPitchedPtr cube;
    TRY(cudaMalloc3D(&cube, make_cudaExtent(16, 3, 2)));
    VALUE(cube.pitch), VALUE(cube.xsize), VALUE(cube.ysize);
    TRY(cudaMemset3D(cube, 0, make_cudaExtent(16, 3, 2)));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(h, 32, 32, 4), copy.srcPos = make_cudaPos(4, 1, 1);
    copy.dstPtr = cube, copy.extent = make_cudaExtent(8, 2, 2), copy.kind = cudaMemcpyHostToDevice;
    TRY(cudaMemcpy3D(&copy));
    TRY(cudaMemcpy2D(h2, 16, cube.ptr, cube.pitch, 16, 6, cudaMemcpyDeviceToHost));
    VALUE(h2[0]), VALUE(h2[2]), VALUE(h2[17]);
    copy.extent.width = 64;
    TRY(cudaMemcpy3D(&copy));
    cudaFree(cube.ptr);
}

static void launches() {
    LAUNCH(nothing<<<1, 1025>>>());
    LAUNCH(nothing<<<0, 1>>>());
    LAUNCH(nothing<<<1, 0>>>());
    LAUNCH(nothing<<<1, dim3(1, 1, 65)>>>());
    LAUNCH(nothing<<<1, dim3(33, 32)>>>());
    LAUNCH(nothing<<<dim3(1, 65536), 1>>>());
    LAUNCH(nothing<<<1, 1, 49152>>>());
    LAUNCH(nothing<<<1, 1, 49153>>>());
    LAUNCH(tiled<<<1, 1, 49152>>>(d));
    LAUNCH(bounded<<<1, 129>>>());
    TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 300000));
    TRY(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000));
    LAUNCH(nothing<<<1, 1, 100000>>>());
    LAUNCH(nothing<<<1, 1, 100001>>>());
    TRY(cudaFuncSetCacheConfig(nothing, cudaFuncCachePreferShared));
    cudaFuncAttributes a;
    TRY(cudaFuncGetAttributes(&a, tiled));
    VALUE(a.sharedSizeBytes), VALUE(a.constSizeBytes), VALUE(a.maxThreadsPerBlock);
    VALUE(a.maxDynamicSharedSizeBytes), VALUE(a.ptxVersion), VALUE(a.binaryVersion);
    TRY(cudaFuncGetAttributes(&a, bounded)), VALUE(a.maxThreadsPerBlock);
    TRY(cudaFuncGetAttributes(&a, (const void *)devices));
    for (int threads : {1, 96, 256, 700, 1024, 1025})
        for (int shared : {0, 7000, 40000, 60000}) {
            cudaError_t e =
                cudaOccupancyMaxActiveBlocksPerMultiprocessor(&n, tiled, threads, shared);
            printf("%d threads, %d bytes: %d blocks, %d\n", threads, shared, n, e);
        }
    TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&n, tiled, 0, 0));
    int grid, block;
    TRY(cudaOccupancyMaxPotentialBlockSize(&grid, &block, tiled)), VALUE(grid), VALUE(block);
    int value = 100;
    void *arguments[] = {&d, &value};
    TRY(cudaLaunchKernel((void *)fill, 1, 4, arguments, 0, 0));
    cudaMemcpy(h2, d, 16, cudaMemcpyDeviceToHost), VALUE(h2[1]);
    TRY(cudaLaunchKernel((void *)devices, 1, 4, arguments, 0, 0));
    TRY(cudaLaunchCooperativeKernel((void *)nothing, 264, 1024, NULL, 0, 0));
    TRY(cudaLaunchCooperativeKernel((void *)nothing, 265, 1024, NULL, 0, 0));
    say<<<1, 1>>>(1);
    printf("host first\n");
    cudaDeviceSynchronize();
    say<<<1, 1>>>(2);
    cudaMemcpy(h2, d, 4, cudaMemcpyDeviceToHost);
    printf("host after the copy\n");
}

static void streams() {
    cudaStream_t s;
    cudaEvent_t start, stop, untimed;
    float ms;
    unsigned flags;
    TRY(cudaStreamCreateWithFlags(&s, 99));
    TRY(cudaStreamCreateWithPriority(&s, cudaStreamNonBlocking, -99));
    cudaStreamGetFlags(s, &flags), cudaStreamGetPriority(s, &n), VALUE(flags), VALUE(n);
    TRY(cudaEventCreateWithFlags(&start, 99));
    cudaEventCreate(&start), cudaEventCreate(&stop);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
    TRY(cudaEventQuery(start));
    TRY(cudaEventSynchronize(start));
    TRY(cudaEventElapsedTime(&ms, start, stop));
    TRY(cudaEventRecord(start, s));
    LAUNCH(fill<<<1, 4, 0, s>>>(d, 1));
    TRY(cudaEventRecord(stop, s));
    TRY(cudaEventRecord(untimed, s));
    TRY(cudaStreamWaitEvent(0, stop, 0));
    TRY(cudaLaunchHostFunc(
        s, [](void *to) { *(int *)to = 41; }, &n));
    TRY(cudaStreamAddCallback(
        s, [](cudaStream_t, cudaError_t e, void *to) { *(int *)to += 1 + e; }, &n, 0));
    TRY(cudaStreamSynchronize(s)), VALUE(n);
    TRY(cudaStreamQuery(s));
    TRY(cudaEventElapsedTime(&ms, start, stop)), VALUE(ms > 0);
    TRY(cudaEventElapsedTime(&ms, stop, start)), VALUE(ms < 0);
    TRY(cudaEventElapsedTime(&ms, start, untimed));
    TRY(cudaEventElapsedTime(NULL, start, stop));
    TRY(cudaEventRecord(NULL));
    TRY(cudaEventDestroy(start));
    TRY(cudaStreamDestroy(s));
    TRY(cudaStreamDestroy(0));
    TRY(cudaStreamSynchronize(cudaStreamPerThread));
    TRY(cudaDeviceReset());
    TRY(cudaMemcpyFromSymbol(&n, counter, 4)), VALUE(n);
}

static void aftermath() {
    int *p;
    cudaStream_t s;
    VALUE(cudaGetLastError());
    VALUE(cudaDeviceSynchronize());
    VALUE(cudaPeekAtLastError()), VALUE(cudaGetLastError()), VALUE(cudaGetLastError());
    TRY(cudaMalloc(&p, 4));
    TRY(cudaMemcpy(h, d, 4, cudaMemcpyDeviceToHost));
    LAUNCH(nothing<<<1, 1>>>());
    TRY(cudaStreamCreate(&s));
    TRY(cudaGetDeviceCount(&n));
    TRY(cudaGetDevice(&n));
    TRY(cudaSetDevice(0));
    TRY(cudaDeviceGetAttribute(&n, cudaDevAttrWarpSize, 0));
    TRY(cudaFree(d));
    TRY(cudaDeviceReset());
    TRY(cudaMalloc(&p, 4));
}

// Those without a name, and the card's place in its machine, are left out.
static void attributes() {
    const std::set<int> left_out = {33, 34, 44, 50, 92, 93, 94, 96, 102, 103, 104, 105, 107, 110};
    for (int attribute = 1; attribute <= 120; attribute++)
        if (!left_out.count(attribute)) {
            n = 0;
            cudaError_t e = cudaDeviceGetAttribute(&n, (cudaDeviceAttr)attribute, 0);
            printf("attribute %d = %d, %d\n", attribute, n, e);
        }
}

int main(int, char **argv) {
    const struct {
        const char *name;
        void (*run)();
    } parts[] = {
        {"devices", devices},
        {"attributes", attributes},
        {"allocations", allocations},
        {"copies", copies},
        {"pitched", pitched},
        {"launches", launches},
        {"streams", streams},
        {"null", [] { fill<<<1, 1>>>(NULL, 0), aftermath(); }},
        {"misaligned", [] { fill<<<1, 1>>>((int *)((char *)d + 1), 0), aftermath(); }},
        {"assert", [] { insist<<<1, 1>>>(0), aftermath(); }},
        {"trap", [] { trap<<<1, 1>>>(), aftermath(); }},
    };
    for (int i = 0; i < 256; i++)
        h[i] = i;
    setvbuf(stdout, NULL, _IOLBF, 0);
    cudaMalloc(&d, 1024), cudaMalloc(&d2, 1024);
    printf("--- %s\n", argv[1]);
    for (auto part : parts)
        if (!strcmp(part.name, argv[1]))
            part.run();
}
