// 5,000 launches of one warp, timed by the host. With an argument they lie between CUDA events.
#include <chrono>
#include <stdio.h>

__global__ void step(int *a) {
    a[threadIdx.x] += 1;
}

int main(int argc, char **) {
    const int launches = 5000;
    int *a, last;
    cudaEvent_t event;
    cudaMalloc(&a, 32 * sizeof(int));
    cudaMemset(a, 0, 32 * sizeof(int));
    cudaEventCreate(&event);
    if (argc > 1)
        cudaEventRecord(event);
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < launches; i++)
        step<<<1, 32>>>(a);
    cudaMemcpy(&last, a + 31, sizeof last, cudaMemcpyDeviceToHost);
    std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    printf("%.1f\n", took.count() / launches);
    return last != launches;
}
