#!/bin/bash
# Course programs give the host's answers and no finding, with each compiler that is here.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"
needs_compiler
wanted="$(printf '%s: right\n' product "pitched and symbols" streams "grid sync" groups calls \
    "spin lock" math "rare functions" broadcast)
printf from 0: 1099511627776 0.50"

for compiler in nvcc clang++; do
    command -v $compiler >/dev/null || continue
    for option in "" --no-check; do
        got=$(CUTOR_COMPILER=$compiler "$CUTOR" run --device sim $option \
            "$SRCDIR/tests/program/course.cu" 2>&1)
        same "$compiler ${option:-with the checks}" "0 $wanted" "$? $got"
    done
done

if command -v nvcc >/dev/null; then
    same "Thrust's reduce and CUB's scan" $'200010000\n0 wrong' \
        "$(CUTOR_COMPILER=nvcc "$CUTOR" run --device sim "$SRCDIR/tests/program/libraries.cu" 2>&1)"
    got=$(CUTOR_COMPILER=nvcc "$CUTOR" run --device sim -arch=sm_90 \
        "$SRCDIR/tests/program/newer.cu" 2>&1)
    same "asynchronous copies and a tile of two warps, for sm_90" $'16 24\n6112' "$got"
fi
finish
