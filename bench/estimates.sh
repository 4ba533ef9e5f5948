#!/bin/bash
# Every estimate beside the time recorded on an H100.
# shellcheck source=bench/lib.sh
. "$SRCDIR/bench/lib.sh"
# shellcheck source=tests/gpu/times.sh
. "$SRCDIR/tests/gpu/times.sh"

times=$(times_on sim <"$SRCDIR/tests/gpu/times.h100.tsv")
echo "Estimates against an H100: measured ms, estimated ms, ratio"
awk -F'\t' '{ printf "%-22s %-42s %9.4f %9.4f %5.2f\n", $1, $3, $2, $4, $4 / $2 }' <<<"$times"
score <<<"$times"
