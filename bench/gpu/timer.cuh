// timer.cuh - time work as a plain CUDA program does: an event, the work, an event.
#pragma once
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void must(cudaError_t error) {
    if (error != cudaSuccess) {
        fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(error));
        exit(1);
    }
}

template <typename T> T *zeros(size_t count) {
    T *array;
    must(cudaMalloc(&array, count * sizeof(T)));
    must(cudaMemset(array, 0, count * sizeof(T)));
    return array;
}

// The median of `runs` timings, after three runs that warm the caches.
template <typename Work> double median_ms(Work work, int runs = 21) {
    cudaEvent_t start, stop;
    must(cudaEventCreate(&start));
    must(cudaEventCreate(&stop));
    std::vector<float> times;
    for (int run = -3; run < runs; run++) {
        must(cudaDeviceSynchronize());
        cudaEventRecord(start);
        work();
        cudaEventRecord(stop);
        must(cudaDeviceSynchronize());
        must(cudaGetLastError());
        float ms;
        must(cudaEventElapsedTime(&ms, start, stop));
        if (run >= 0)
            times.push_back(ms);
    }
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    std::sort(times.begin(), times.end());
    return times[runs / 2];
}
