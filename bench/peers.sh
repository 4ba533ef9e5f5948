#!/bin/bash
# The simulator beside Oclgrind, which also checks, and PoCL, which is native code: kernel time in
# ms on all cores. Needs Debian's oclgrind, pocl-opencl-icd and ocl-icd-opencl-dev.
# shellcheck source=bench/lib.sh
. "$SRCDIR/bench/lib.sh"
peers=$SRCDIR/bench/peers

if ! command -v oclgrind >/dev/null || ! cc -O2 -o opencl "$peers/opencl.c" -lOpenCL; then
    echo "peers: skipped; install oclgrind, pocl-opencl-icd and ocl-icd-opencl-dev"
    exit
fi
cp "$peers/kernels.cl" .

data="load \"$peers/kernels.cu\"
alloc a float[1M] = i % 7; alloc b float[1M] = i % 5; alloc c float[1M]; alloc partial float[64]"
declare -A launches=(
    [vecadd]='peer_vecadd<<<4096, 256>>>(a, b, c, 1M)'
    [blocksum]='peer_blocksum<<<64, 256>>>(a, partial, 1M)'
    [matmul]='launch peer_matmul grid=16,16 block=16,16 n=256'
) checks=(
    [vecadd]='expect c == a + b'
    [blocksum]='expect partial == sum(a, by=i / 256 % 64)'
    [matmul]='expect c[257] == sum(a[256:512] * b[1:65536:256])'
)
last_number() { tail -n 1 | grep -oE '[0-9]+(\.[0-9]+)?' | tail -n 1; }

format='%-9s %10s %9s %12s %8s %11s %10s\n'
# shellcheck disable=SC2059
row() { printf "$format" "$@"; }
row "" Oclgrind checked "times faster" PoCL --no-check "over PoCL"
product=1
for name in vecadd blocksum matmul; do
    verify=${checks[$name]}
    script=$data$'\n'${launches[$name]}
    checked=$(launch_ms 11 "$script")
    unchecked=$(launch_ms 21 "$script" --no-check)
    native=$(./opencl "$name" 21 | last_number)
    slow=$(oclgrind --data-races --uninitialized ./opencl "$name" 1 2>oclgrind.log | last_number)
    product=$(calculate %g "$product * $unchecked / $native")
    row "$name" "$(calculate %.0f "$slow")" "$(calculate %.2f "$checked")" \
        "$(calculate %.0f "$slow / $checked")" "$(calculate %.2f "$native")" \
        "$(calculate %.2f "$unchecked")" "$(calculate %.2f "$unchecked / $native")"
done
echo "targets: 300 times faster; geometric mean over PoCL at most 3, and it is $(calculate %.2f "$product ^ (1 / 3)")"
