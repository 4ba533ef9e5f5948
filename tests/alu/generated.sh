#!/bin/bash
# Generated kernels give an H100's results and no finding: generated.sh [FIRST_SEED COUNT].
# Seeds 1 to 2000 are recorded.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"
first=${1:-1} count=${2:-12}

needs_nvcc

"$BUILDDIR/tests/alu/generator" "$first" "$count" >kernels.cu
recorded=$(sed -n "$first,$((first + count - 1))p" "$SRCDIR/tests/alu/generated.h100.txt")

printed() {
    "$CUTOR" run --device sim kernels.cu -w -I"$SRCDIR/tests/alu" --fmad=false "$@" 2>&1
}

same "the faithful build" "$recorded" "$(printed)"
same "the optimised build" "$recorded" "$(printed --no-check)"
same "the portable vector path" "$recorded" "$(CUTOR_VECTORS=portable printed --no-check)"
finish
