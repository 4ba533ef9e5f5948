// Thrust's and CUB's reduce and scan, over enough elements for several blocks.
#include <cub/device/device_scan.cuh>
#include <stdio.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <vector>

int main() {
    const int n = 20000;
    std::vector<int> host(n), scanned(n);
    for (int i = 0; i < n; i++)
        host[i] = i + 1;
    thrust::device_vector<int> in(host.begin(), host.end()), out(n);
    printf("%d\n", thrust::reduce(in.begin(), in.end()));

    size_t size = 0;
    void *space = nullptr;
    cub::DeviceScan::InclusiveSum(space, size, in.data().get(), out.data().get(), n);
    cudaMalloc(&space, size);
    cub::DeviceScan::InclusiveSum(space, size, in.data().get(), out.data().get(), n);
    thrust::copy(out.begin(), out.end(), scanned.begin());
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += scanned[i] != (i + 1) * (i + 2) / 2;
    printf("%d wrong\n", wrong);
}
