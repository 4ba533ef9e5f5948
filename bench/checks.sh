#!/bin/bash
# What the checks cost: a launch's time and the whole process's peak memory, with and without them.
# Each kernel gets two arrays of n floats.
# shellcheck source=bench/lib.sh
. "$SRCDIR/bench/lib.sh"

# measure KERNEL MEGA [OPTION]: prints the launch's ms and the peak MiB.
measure() {
    local script="load \"$SRCDIR/bench/checks.cu\"; alloc in float[$2M] = i % 7
        alloc out float[$2M] = 1; launch $1"
    for _ in 1 2 3; do
        /usr/bin/time -qf %M -o peak "$CUTOR" --device sim --json "${@:3}" -c "$script" >result 2>progress ||
            [ "$1" = racy_stencil ]
        jq 'select(.ms) | .ms' result
    done >ms
    echo "$(median <ms) $(($(cat peak) / 1024))"
}

printf '%-13s %4s %12s %11s %14s %12s %9s\n' kernel n 'unchecked ms' 'checked ms' \
    'unchecked MiB' 'checked MiB' '÷ arrays'
for kernel in add tree scatter histogram compact last_block racy_stencil; do
    for mega in 1 10; do
        read -r plain_ms plain_mib < <(measure "$kernel" "$mega" --no-check)
        read -r ms mib < <(measure "$kernel" "$mega")
        printf '%-13s %3dM %12.1f %11.1f %14d %12d %8.1f\n' "$kernel" "$mega" "$plain_ms" "$ms" \
            "$plain_mib" "$mib" "$(calculate %f "$mib / (8 * $mega)")"
    done
done
