#!/bin/bash
# Programs of arithmetic, intrinsics, math functions and printf print what they did on an H100.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"
here=$SRCDIR/tests/alu

needs_compiler

# as_recorded NAME ARGUMENT...
as_recorded() {
    same "$*" "$(cat "$here/$1.h100.txt")" "$("$CUTOR" run --device sim "$here/$1.cu" -w "${@:2}")"
}

as_recorded ops
as_recorded ops --no-check
CUTOR_VECTORS=portable as_recorded ops
as_recorded printf
with_clang || as_recorded intrinsics -arch=compute_90 --fmad=false
# The math library's code is the toolkit's, and its last digits change between releases.
if ! with_clang && [[ $(nvcc --version) = *'release 13.0'* ]]; then
    as_recorded math --no-check --fmad=false
else
    echo "skipped: the math library was recorded with CUDA 13.0"
fi
finish
