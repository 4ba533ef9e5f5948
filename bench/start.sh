#!/bin/bash
# How soon the shell answers, on the simulator: the median of several runs, beside each target.
# shellcheck source=bench/lib.sh
. "$SRCDIR/bench/lib.sh"
export XDG_CACHE_HOME=$scratch

passing() {
    milliseconds "$@"
    grep -q PASSED output || { cat output >&2 && return 1; }
}
median_ms() { repeat "$1" passing "$2" | median; }

first_launch() { "$CUTOR" --device sim -c 'launch blocksum grid=64 block=256'; }

# Each run's kernel is new, so the cache cannot help.
typed_kernel() {
    "$CUTOR" --device sim -c "// alloc out int[1000]
        // expect out == i + $run
        __global__ void fill(int *out, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) out[i] = i + $run;
        }
        launch fill"
}

small_launch() {
    local line
    echo "launch vecadd n=$((1000 + run))" >&"$commands"
    while read -r line <&"$replies" && [[ $line != next* ]]; do echo "$line"; done
}

ms=$(median_ms 21 first_launch)
figure "start to the result of launch blocksum grid=64 block=256" "$ms" ms 100

coproc shell { exec "$CUTOR" --device sim; }
exec {commands}>&"${shell[1]}" {replies}<&"${shell[0]}"
echo 'launch blocksum grid=64 block=256' >&"$commands"
sed -n '/next/q' <&"$replies"
# shellcheck disable=SC2154
peak=$(awk '/VmHWM/ { printf "%.1f", $2 / 1024 }' "/proc/$shell_PID/status")
figure "its peak resident memory" "$peak" MiB 64

ms=$(median_ms 21 small_launch)
figure "launch vecadd n=1000 in a running shell" "$ms" ms 20
echo quit >&"$commands"

ms=$(median_ms 7 typed_kernel)
figure "start to the result of a newly typed kernel" "$ms" ms 500
