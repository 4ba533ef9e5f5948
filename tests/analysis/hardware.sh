#!/bin/bash
# `access` against Nsight Compute's counters, recorded on an H100 (see hardware/README.md).
# shellcheck disable=SC2016 # the dollars are jq's
# shellcheck source=tests/lib.sh
source "$SRCDIR/tests/lib.sh"
with_clang && skip "the counts were recorded for nvcc's code"
recorded=$SRCDIR/tests/analysis/hardware

# counts FILTER: runs the script on standard input, and prints a row for each `access` in it.
counts() {
    "$CUTOR" --device sim --no-check --json | jq -r '
        def total($space; $op; $field):
            [.sites[] | select(.space == $space and .op == $op and .array != "index")[$field]]
            | add // 0;
        if .ok | not then .error elif .command == "access" then '"$1"' | @tsv else empty end'
}

rows() {
    tail -n +2 "$recorded/$1"
}

sed -n '/^template.*__global__/,/^}/p' "$recorded/access.cu" >loads.cu
ours=$({
    echo "load loads.cu"
    echo "alloc char_in char[8K] = 0; alloc float_in float[8K] = 0; alloc double_in double[8K] = 0"
    echo "alloc char_out char[128]; alloc float_out float[128]; alloc double_out double[128]"
    rows access.h100.tsv | while read -r type stride offset _; do
        for kernel in global_load shared_load; do
            echo "$kernel<$type><<<1, 32>>>(${type%4}_in, ${type%4}_out, $stride, $offset); access"
        done
    done
} | counts '[total("global"; "load"; "sectors"),
             total("shared"; "load"; "wavefronts"), total("shared"; "load"; "conflicts")]' |
    paste - - | cut -f1,5,6)
same "there are 40 strided loads" 40 "$(wc -l <<<"$ours")"
same "strided loads" "$(rows access.h100.tsv | cut -f4-)" "$ours"

# The recorded kernel, with its table of indices as an array.
sed -n '/^template.*__global__/,/^}/{s/Pattern pattern/const int *index/;s/pattern\.//;p}' \
    "$recorded/patterns.cu" >touch.cu
ours=$({
    echo "load touch.cu"
    declare -A types=([1]=char [2]=short [4]=int [8]=double [16]=float4)
    for type in "${types[@]%4}"; do
        echo "alloc ${type}_in ${type}[8K] = 0; alloc ${type}_out ${type}[8K] = 0"
    done
    rows patterns.h100.tsv | while IFS=$'\t' read -r size indices _; do
        type=${types[$size]}
        echo "alloc index int = {${indices// /, }}"
        echo "touch<$type><<<1, 32>>>(${type%4}_in, ${type%4}_out, index, 0); access"
    done
} | counts '[total("global"; "load", "store", "atomic"; "sectors")] +
            [("load", "store", "atomic") as $op | total("shared"; $op; "wavefronts", "conflicts")]')
same "loads, stores and atomics by a table of indices" "$(rows patterns.h100.tsv | cut -f3-)" "$ours"

sed '/#include/d;/#define LAUNCH/,$d' "$recorded/kernels.cu" >kernels.cu
ours=$({
    echo "load kernels.cu; alloc in float[64K] = 0; alloc out float[64K] = 0"
    rows kernels.h100.tsv | cut -f1 | sed 's/.*/launch &; access/'
} | counts '[("load", "store") as $op | total("global"; $op; "requests", "sectors")] +
            [("load", "store") as $op | total("shared"; $op; "wavefronts", "conflicts")]')
same "whole kernels" "$(rows kernels.h100.tsv | sed '$d' | cut -f2-)" "$(sed '$d' <<<"$ours")"
# The last is the tiled product, whose shared loads ptxas merges. The PTX has 32 for each of two
# tiles in each of 32 warps.
same "the tiled product, as its PTX has it" \
    "$(rows kernels.h100.tsv | tail -1 | awk -v OFS='\t' '{print $5, $6, $7, $8, 32 * 2 * 32, $10, $11, $12}')" \
    "$(tail -1 <<<"$ours")"
finish
