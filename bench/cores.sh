#!/bin/bash
# The simulator's speed-up on a matrix product, whose output must not depend on the cores.
# shellcheck source=bench/lib.sh
source "$SRCDIR/bench/lib.sh"

# speed_up TITLE SIDE [OPTION...]
speed_up() {
    local side=$2 one many product
    product="load \"$SRCDIR/bench/peers/kernels.cu\"
        alloc a float[$side, $side] = rand(); alloc b float[$side, $side] = rand()
        alloc c float[$side, $side]
        launch peer_matmul grid=$((side / 16)),$((side / 16)) block=16,16 n=$side"
    one=$(verify='save c "one.npy"' launch_ms 3 "$product" --jobs 1 "${@:3}")
    for jobs in $(printf '2\n%s\n' "$(nproc)" | sort -nu); do
        many=$(verify='save c "many.npy"' launch_ms 3 "$product" --jobs "$jobs" "${@:3}")
        cmp one.npy many.npy
        printf 'matrix product of %d, %s: %.0f ms on 1 core, %.0f on %d: %s times, same output\n' \
            "$side" "$1" "$one" "$many" "$jobs" "$(calculate %.2f "$one / $many")"
        rm many.npy
    done
    rm one.npy
}

speed_up checked 768
speed_up --no-check 1024 --no-check

# What the machine allows: hardware threads that share a core do not add up to two.
busy() { awk 'BEGIN { for (i = 0; i < 1e7; i++) sum += i * i % 7 }'; }
microseconds() {
    local start=${EPOCHREALTIME/./} copy
    for ((copy = 0; copy < $1; copy++)); do busy & done
    wait
    echo $((${EPOCHREALTIME/./} - start))
}
alone=$(microseconds 1)
for jobs in $(printf '2\n%s\n' "$(nproc)" | sort -nu); do
    echo "$jobs separate busy processes: $(calculate %.2f "$jobs * $alone / $(microseconds "$jobs")") times one"
done
