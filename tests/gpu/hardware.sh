#!/bin/bash
# The GPU tests, on this machine's GPU: `make check-gpu`, or this script for the cutor on PATH.
SRCDIR=$(realpath "$(dirname "$0")/../..")
CUTOR=${CUTOR:-cutor}
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"

absence=$("$CUTOR" --device gpu -c 'launch indexing n=1' 2>&1) ||
    [[ $absence != *'no NVIDIA driver'* && $absence != *'sees no GPU'* &&
        $absence != *'without the CUDA Toolkit'* ]] || skip "there is no GPU here"

memory_mib=$(nvidia-smi --id=0 --query-gpu=memory.total --format=csv,noheader,nounits)
# shellcheck source=tests/gpu/device.sh
. "$SRCDIR/tests/gpu/device.sh"

# What only real hardware can show.
json=$(gpu "load $kernels" 'launch sum1_atomic' 'alloc in float[1M] = rand()' \
    'launch sum1_atomic verify=off' compare 'free in' 'launch tally check=off' compare \
    'launch fused' compare 'launch compact' compare)
same "compare explains rounding order, a race, a fused multiply-add and the order of atomics" \
    '["rounding-order","race","fused-multiply-add","atomic-order"]' "$(of compare 'map(.cause)')"

json=$(gpu 'bench strided n=32M verify=off' 'bench transpose1_naive' 'bench transpose3_padded')
same "a large copy kernel moves between half and 1.2 times the copy bandwidth" true \
    "$(of bench '.[0].copy_share | . > 0.5 and . < 1.2')"
same "the padded transpose beats the naive one" true "$(of bench '.[2].ms < .[1].ms')"

cat >sum.cu <<'END'
#include <cstdio>
__global__ void add(int *total) { atomicAdd(total, threadIdx.x); }
int main() {
    int *total, sum = 0;
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    cudaMalloc(&total, sizeof sum);
    cudaMemset(total, 0, sizeof sum);
    add<<<2, 100>>>(total);
    cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
    printf("%d on %s\n", sum, device.name);
}
END
has "cutor run uses the GPU" "9900 on $(of bench '.[0].gpu' | tr -d '"')" \
    "$("$CUTOR" --device gpu run sum.cu 2>&1)"
finish
