#!/bin/bash
# Prints tests/gpu/times.h100.tsv anew, with the times of this machine's GPU.
set -euo pipefail
SRCDIR=$(realpath "$(dirname "$0")/../..")
CUTOR=${CUTOR:-cutor}
# shellcheck source=tests/gpu/times.sh
. "$SRCDIR/tests/gpu/times.sh"

echo "# $(nvidia-smi --id=0 --query-gpu=name --format=csv,noheader): set, median ms, launch"
times_on gpu <"$SRCDIR/tests/gpu/times.h100.tsv" | awk -F'\t' '{ printf "%s\t%.4g\t%s\n", $1, $4, $3 }'
