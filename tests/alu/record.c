/* record.c - runs the cases on standard input on a real GPU, and prints them with their hashes:
 *
 *     make tests/alu/record && tests/alu/record [RAW] < instructions.h100.tsv
 *
 * RAW receives every result, for finding out why a hash differs. */
#include "cases.h"

#include <cuda_runtime_api.h>
#include <stdio.h>

static guint64 operands[CASE_OPERANDS * CASE_THREADS], results[CASE_THREADS];

static cudaError_t run(const char *statements, void *in, void *out) {
    g_autofree char *ptx = case_ptx(statements);
    cudaLibrary_t library;
    cudaKernel_t kernel;
    cudaError_t status = cudaLibraryLoadData(&library, ptx, NULL, NULL, 0, NULL, NULL, 0);
    if (status != cudaSuccess)
        return status;
    cudaMemcpy(in, operands, sizeof operands, cudaMemcpyHostToDevice);
    if (cudaLibraryGetKernel(&kernel, library, "run") == cudaSuccess)
        cudaLaunchKernel(kernel, (dim3){CASE_THREADS / CASE_BLOCK, 1, 1}, (dim3){CASE_BLOCK, 1, 1},
                         (void *[]){&in, &out}, 0, NULL);
    cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost);
    cudaLibraryUnload(library);
    return cudaGetLastError();
}

int main(int argc, char **argv) {
    FILE *raw = argc > 1 ? fopen(argv[1], "wb") : NULL;
    void *in = NULL, *out = NULL;
    cudaMalloc(&in, sizeof operands);
    cudaMalloc(&out, sizeof results);
    int failed = 0;
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        g_auto(GStrv) fields = g_strsplit(g_strchomp(line), "\t", 3);
        g_assert_cmpuint(g_strv_length(fields), ==, 3);
        case_operands(fields[1], operands);
        cudaError_t status = run(fields[2], in, out);
        if (status != cudaSuccess) {
            fprintf(stderr, "%s: %s\n", fields[2], cudaGetErrorString(status));
            failed = 1;
            continue;
        }
        printf("%016" G_GINT64_MODIFIER "x\t%s\t%s\n", case_hash(results), fields[1], fields[2]);
        if (raw)
            fwrite(results, sizeof results, 1, raw);
    }
    return failed;
}
