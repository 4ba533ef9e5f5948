#!/bin/bash
# Takes each barrier, guard and atomic out of the built-in kernels in turn. Every such mutant must
# get an error finding, and the kernel itself none.
# A guard is a test that keeps an access in its array or a thread from another's work: the
# condition of an `if` or of a `? :`, and each side of an && in it.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"

# Shapes that leave spare threads at every edge.
shape() {
    case $1 in
    transpose*) echo 'rows=45 cols=70' ;;
    matmul*) echo 'size=37' ;;
    sum6*) echo 'n=1003 grid=11 block=96' ;;
    *) echo 'n=1000 grid=4 block=256' ;;
    esac
}

# Writes the kernel and its mutants as one source, and lists the mutants.
mutate() {
    awk -v name="$1" -f "$SRCDIR/tests/check/mutate.awk" "$SRCDIR/kernels/$1.cu"
}

caught=0 total=0
for file in "$SRCDIR"/kernels/*.cu; do
    name=$(basename "$file" .cu)
    [ "$name" = partition_naive ] && continue # wrong as it is
    mutate "$name" >"$name.cu" 2>mutants
    {
        echo "load $name.cu"
        cut -d' ' -f1 mutants | sed "s/.*/launch & fresh verify=on $(shape "$name")/"
    } | "$CUTOR" --device sim --json >results
    jq -r '.error // (select(.findings) | "\(.ok) \(.findings | map(.kind) | unique | join(","))")' results |
        paste mutants -
done
finish
