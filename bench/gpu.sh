#!/bin/bash
# On a GPU: the top sum beside CUB, cutor's time beside a plain program's, and a small launch.
set -euo pipefail
if ! "$CUTOR" --device gpu -c 'launch indexing n=1' >/dev/null 2>&1; then
    echo "GPU benchmarks: skipped, since there is no GPU here"
    exit
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
PATH=$PATH:/usr/local/cuda/bin nvcc -O2 -arch=native "$SRCDIR/bench/gpu/sums.cu" -o "$scratch/sums"

"$scratch/sums" >"$scratch/plain"
printf 'bench sum6_vector n=%s\n' 1M 16M 256M | "$CUTOR" --device gpu --json >"$scratch/cutor"
echo "Sums on $(jq -rs '.[0].gpu' "$scratch/cutor"), median ms"
printf '%10s %10s %12s %12s %12s %12s\n' floats CUB sum6_vector '+ zeroing' 'in cutor' 'over plain'
paste "$scratch/plain" <(jq .ms "$scratch/cutor") |
    awk '{ printf "%9dM %10s %12s %12s %12.4f %+11.1f%%\n", $1 / 2^20, $2, $3, $4, $5,
           100 * ($5 / $3 - 1) }'

# answer_times COMMAND: microseconds from sending the line to reading its result, 21 times.
coproc shell { "$CUTOR" --device gpu --json; }
answer_times() {
    for _ in {1..21}; do
        start=${EPOCHREALTIME/[.,]/}
        echo "$1" >&"${shell[1]}"
        read -r result <&"${shell[0]}"
        echo $((${EPOCHREALTIME/[.,]/} - start))
        [[ $result =~ \"ok\":\ ?true ]]
    done >"$scratch/answers"
}
echo "From a typed line to its verified result, the check on the simulator included (target: 20 ms)"
for launch in 'vecadd' 'warpsum n=4096' 'blocksum grid=64 block=256'; do
    answer_times "launch $launch"
    printf '  launch %-28s median %5.1f ms, the first %6.1f ms\n' "$launch" \
        "$(sort -n "$scratch/answers" | sed -n 11p)e-3" "$(head -1 "$scratch/answers")e-3"
done
