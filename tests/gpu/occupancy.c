/* occupancy.c - cutor's occupancy against the answers that CUDA's API gave on an H100, and against
 * the toolkit's own calculator for every GPU that cutor can name. */
#include "analysis/timing/occupancy.h"

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

static void test_recorded(void) {
    g_autofree char *text = NULL;
    const char *path = g_test_get_filename(G_TEST_DIST, "tests/gpu/occupancy.h100.tsv", NULL);
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    int rows = 0;
    for (char *at = strchr(text, '\n'); at[1]; rows++) {
        int row[4];
        for (int column = 0; column < 4; column++)
            row[column] = (int)g_ascii_strtoll(at, &at, 10);
        g_assert_cmpint(occupancy_of(&gpu_model(0)->sm, row[2], row[0], row[1]).blocks, ==, row[3]);
    }
    g_assert_cmpint(rows, >, 200);
}

#if __has_include(<cuda_occupancy.h>)
static int calculate(const SmLimits *sm, int threads, int registers, int shared) {
    cudaOccDeviceProp device = {.computeMajor = sm->capability / 10,
                                .computeMinor = sm->capability % 10,
                                .maxThreadsPerBlock = 1024,
                                .maxThreadsPerMultiprocessor = sm->threads,
                                .regsPerBlock = sm->registers,
                                .regsPerMultiprocessor = sm->registers,
                                .warpSize = 32,
                                .sharedMemPerBlock = SHARED_WITHOUT_OPT_IN,
                                .sharedMemPerMultiprocessor = sm->shared,
                                .numSms = 1,
                                .sharedMemPerBlockOptin = sm->shared - sm->shared_reserved,
                                .reservedSharedMemPerBlock = sm->shared_reserved};
    cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = 1024,
                                    .numRegs = registers,
                                    .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                    .maxDynamicSharedSizeBytes = shared,
                                    .numBlockBarriers = 1};
    cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult result = {0};
    g_assert_cmpint(
        cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, shared),
        ==, CUDA_OCC_SUCCESS);
    return result.activeBlocksPerMultiprocessor;
}

static void test_calculator(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int index = 0; gpu_model(index); index++)
        for (int trial = 0; trial < 20000; trial++) {
            const SmLimits *sm = &gpu_model(index)->sm;
            int threads = g_rand_int_range(random, 1, 1025) >> trial % 3 | 1;
            int registers = g_rand_int_range(random, 16, 256) >> trial % 4;
            int shared = g_rand_int_range(random, 0, 64 << 10) >> trial % 7;
            threads = MIN(threads + trial % 2, 1024);
            g_assert_cmpint(occupancy_of(sm, threads, registers, shared).blocks, ==,
                            calculate(sm, threads, registers, shared));
        }
}
#else
static void test_calculator(void) {
    g_test_skip("the CUDA Toolkit is not installed");
}
#endif

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/occupancy/recorded", test_recorded);
    g_test_add_func("/occupancy/calculator", test_calculator);
    return g_test_run();
}
