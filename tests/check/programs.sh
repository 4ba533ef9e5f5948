#!/bin/bash
# Each of programs/ gets its kind of finding at a line marked BUG, and none with -DFIXED.
# They are built as one program, each in a namespace, because nvcc takes seconds to start.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"
folder=$SRCDIR/tests/check/programs
mapfile -t rows < <(tail -n +2 "$folder/kinds.tsv")

{
    echo '#include <stdio.h>'
    echo '#include <stdlib.h>'
    for i in "${!rows[@]}"; do
        file=$folder/${rows[i]%%$'\t'*}.cu
        printf 'namespace p%d {\n#include "%s"\n}\n' "$i" "$file"
        sed -n 's/^#define \([A-Z_]*\).*/#undef \1/p' "$file"
    done
    echo "int (*const mains[])(void) = {$(printf 'p%d::main, ' "${!rows[@]}")};"
    echo 'int main(int, char **argv) { return mains[atoi(argv[1])](); }'
} >all.cu

# run INDEX [FLAG]: leaves the program's output in `output` and its findings in `report.json`.
run() {
    rm -f report.json
    "$CUTOR" --device sim run all.cu "${@:2}" --report report.json -- "$1" >output 2>errors
}

for i in "${!rows[@]}"; do
    read -r name kinds <<<"${rows[i]}"
    if with_clang && [ "$name" = misaligned-float4 ]; then continue; fi # see docs/install.md
    CUTOR_BUDGET=2000000 run "$i"
    same "$name: one finding" 1 "$(jq '.findings | length' report.json)" || cat errors
    read -r kind line file < <(jq -r '.findings[0] | "\(.kind) \(.line) \(.file)"' report.json)
    has "$name: its kind" ",$kind," ",$kinds,"
    same "$name: its file" "$name.cu" "${file##*/}"
    has "$name: its line" '// BUG' "$(sed -n "${line}p" "$folder/$name.cu")"

    check "$name: fixed, it passes" run "$i" -DFIXED || cat errors
    same "$name: fixed, no finding" '[]' "$(jq -c .findings report.json)"
    check "$name: fixed, the right result" grep -Eq '^result=(.*) expected=\1$' output
done
finish
