#!/bin/bash
# How soon the shell answers, on the simulator: the median of several runs, beside each target.
set -euo pipefail
export LC_ALL=C
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch

# median_ms RUNS COMMAND...: the command gets the run's number as a last argument.
median_ms() {
    local runs=$1 run start
    for ((run = 0; run < runs; run++)); do
        start=${EPOCHREALTIME/./}
        "${@:2}" "$run" >"$scratch/output"
        echo $((${EPOCHREALTIME/./} - start))
        grep -q PASSED "$scratch/output" || { cat "$scratch/output" >&2 && exit 1; }
    done | sort -n | awk -v middle=$((runs / 2 + 1)) 'NR == middle { printf "%.1f", $1 / 1000 }'
}

row() { printf '%-58s %7s %-3s  target %s\n' "$@"; }

first_launch() { "$CUTOR" --device sim -c 'launch blocksum grid=64 block=256'; }

# Each run's kernel is new, so the cache cannot help.
typed_kernel() {
    "$CUTOR" --device sim -c "// alloc out int[1000]
        // expect out == i + $1
        __global__ void fill(int *out, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) out[i] = i + $1;
        }
        launch fill"
}

small_launch() {
    local line
    echo "launch vecadd n=$((1000 + $1))" >&"$commands"
    while read -r line <&"$replies" && [[ $line != next* ]]; do echo "$line"; done
}

ms=$(median_ms 21 first_launch)
row "start to the result of launch blocksum grid=64 block=256" "$ms" ms 100

coproc shell { exec "$CUTOR" --device sim; }
exec {commands}>&"${shell[1]}" {replies}<&"${shell[0]}"
echo 'launch blocksum grid=64 block=256' >&"$commands"
sed -n '/next/q' <&"$replies"
# shellcheck disable=SC2154
peak=$(awk '/VmHWM/ { printf "%.1f", $2 / 1024 }' "/proc/$shell_PID/status")
row "its peak resident memory" "$peak" MiB 64

ms=$(median_ms 21 small_launch)
row "launch vecadd n=1000 in a running shell" "$ms" ms 20
echo quit >&"$commands"

ms=$(median_ms 7 typed_kernel)
row "start to the result of a newly typed kernel" "$ms" ms 500
