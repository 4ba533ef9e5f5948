#!/bin/bash
# The stand-in runtime answers right and wrong calls as an H100 did, in both builds.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"
needs_compiler
recorded=$SRCDIR/tests/program/runtime.h100.txt

for option in "" --no-check; do
    answers=$(sed -n 's/^--- //p' "$recorded" | while read -r part; do
        "$CUTOR" run --device sim $option "$SRCDIR/tests/program/runtime.cu" -- "$part" 2>stderr </dev/null
    done)
    same "every answer ${option:-with the checks}" "$(cat "$recorded")" "$answers"
done
finish
