#!/bin/bash
# How soon each view answers after a built-in kernel's launch on 1M elements, on the simulator.
# Each figure is the median of five fresh launches, so nothing is cached. The target is 200 ms.
# shellcheck source=bench/lib.sh
. "$SRCDIR/bench/lib.sh"
views=(partials shuffles shared threads access branches profile)

coproc shell { exec "$CUTOR" --device sim; }
exec {commands}>&"${shell[1]}" {replies}<&"${shell[0]}"

# Sends a command, and waits for the end of its answer.
ask() {
    local line
    echo "$1; print \"done\"" >&"$commands"
    while read -r line <&"$replies"; do
        [ "$line" != "done" ] || return 0
    done
    return 1
}

# Prints "VIEW MS" for each view, five times.
timings() {
    local view
    for _ in 1 2 3 4 5; do
        ask "reset; launch $1 n=1M"
        for view in "${views[@]}"; do
            [ "$view" != profile ] || ask again # or it would reuse the counts of `access`
            echo "$view $(milliseconds ask "$view")"
        done
    done
}

printf '%-20s' "ms, target 200"
printf '%9s' "${views[@]}"
echo
for launch in indexing strided vecadd blocksum "blocksum grid=64" warpsum coopsum partition; do
    times=$(timings "$launch")
    printf '%-20s' "$launch"
    for view in "${views[@]}"; do
        printf '%9s' "$(sed -n "s/^$view //p" <<<"$times" | median)"
    done
    echo
done
