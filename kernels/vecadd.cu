// c = a + b, for any element type. Try vecadd<int> and vecadd<double>.
//
// let n = 50000
// alloc a T[n] = i % 50
// alloc b T[n] = i % 7 * 10
// alloc c T[n]
// require n + gridDim.x * blockDim.x < 2048M  # every index fits an int
// expect c[0:n] ~= a[0:n] + b[0:n]
template <typename T>
__global__ void vecadd(const T *a, const T *b, T *c, int n) {
    int stride = blockDim.x * gridDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        c[i] = a[i] + b[i];
}
