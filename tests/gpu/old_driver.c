/* old_driver.c - a libcuda.so.1 that says only that it is from the days of CUDA 10.2. */
__attribute__((visibility("default"))) int cuDriverGetVersion(int *version) {
    *version = 10020;
    return 0;
}
