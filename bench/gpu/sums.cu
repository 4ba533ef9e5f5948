// sums.cu - the ladder's top sum beside cub::DeviceReduce::Sum, in one plain CUDA program.
// Prints: floats, CUB's ms, sum6_vector's ms, and the same with the zeroing of `total` timed too.
#include "../../kernels/sum6_vector.cu"
#include "timer.cuh"

#include <cub/device/device_reduce.cuh>

__global__ void fill(float *in, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        in[i] = i % 7;
}

static void verify(const float *total, int n) {
    float got;
    must(cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost));
    double wanted = 21.0 * (n / 7) + n % 7 * (n % 7 - 1) / 2;
    if (!(fabs(got - wanted) <= 1e-4 * wanted)) {
        fprintf(stderr, "the sum of %d floats is %.0f, not %.0f\n", n, wanted, got);
        exit(1);
    }
}

int main() {
    for (int n : {1 << 20, 16 << 20, 256 << 20}) {
        float *in = zeros<float>(n), *total = zeros<float>(1);
        fill<<<1024, 256>>>(in, n);
        size_t size = 0;
        must(cub::DeviceReduce::Sum(nullptr, size, in, total, n));
        char *room = zeros<char>(size);
        double cub = median_ms([&] { cub::DeviceReduce::Sum(room, size, in, total, n); }, 101);
        verify(total, n);

        int grid = std::min(4096, n / 4096); // the kernel's own default
        auto sum = [&] { sum6_vector<<<grid, 256>>>(in, total, n); };
        double alone = median_ms(sum, 101);
        double zeroed = median_ms([&] { cudaMemsetAsync(total, 0, sizeof *total), sum(); }, 101);
        verify(total, n);
        printf("%d\t%.4f\t%.4f\t%.4f\n", n, cub, alone, zeroed);
        cudaFree(in), cudaFree(total), cudaFree(room);
    }
}
