#!/bin/bash
# What `cutor run` costs: a first and a repeated run of a small program, and each small launch.
set -euo pipefail
export LC_ALL=C
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch
small=$SRCDIR/bench/small.cu

# median RUNS COMMAND...: of the numbers that the command prints. It gets the run's number.
median() {
    local run
    for ((run = 0; run < $1; run++)); do
        "${@:2}" "$run"
    done | sort -n | sed -n "$(($1 / 2 + 1))p"
}

milliseconds() {
    local start=${EPOCHREALTIME/./}
    "$@" >/dev/null
    echo $(((${EPOCHREALTIME/./} - start) / 1000))
}

by_nvcc() { nvcc "$small" -DRUN="$1" -o "$scratch/small"; }
first_run() { "$CUTOR" run --device sim "$small" -DRUN="$1"; }
repeated_run() { first_run 0; }
launches() { "$CUTOR" run --device sim "$SRCDIR/bench/launches.cu" "${@:1:$#-1}"; }
row() { printf '%-58s %7s %-3s  %s\n' "$@"; }

first=$(median 5 milliseconds first_run)
row "first cutor run of a small program" "$first" ms ""
if command -v nvcc >/dev/null; then
    nvcc=$(median 5 milliseconds by_nvcc)
    row "nvcc building it" "$nvcc" ms ""
    row "the first over the second" "$(awk "BEGIN { printf \"%.2f\", $first / $nvcc }")" "" "target 1.3"
fi
row "repeated cutor run" "$(median 21 milliseconds repeated_run)" ms "target 100"
row "each of 5,000 small launches, checked" "$(median 5 launches)" us "target 50"
row "the same with --no-check" "$(median 5 launches --no-check)" us "target 50"
row "the same checked, and estimated for CUDA events" "$(median 5 launches -- events)" us "target 50"
