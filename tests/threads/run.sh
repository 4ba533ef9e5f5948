#!/bin/bash
# Runs the simulator's threads, the race proof and the views' observers under ThreadSanitizer.
# It needs a build of its own, in build-tsan/, and so is no part of `make check`.
set -euo pipefail
top=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$top/build-tsan"
cd "$top/build-tsan"

read -r -a glib <<<"$(pkg-config --cflags glib-2.0)"
cc -c -fPIC "${glib[@]}" "$top/tests/threads/locks.c"
[ -f ../configure ] || autoreconf --install ..
[ -f Makefile ] || ../configure -q --enable-sanitizers=thread CFLAGS='-O1 -g1'
make -s -j "$(nproc)"
# Only cutor itself is linked with the wrappers; its helper programs have no threads.
rm cutor
make -s cutor LDFLAGS="$PWD/locks.o -Wl,--wrap=g_mutex_lock,--wrap=g_mutex_unlock,--wrap=g_cond_wait_until"

export G_SLICE=always-malloc TSAN_OPTIONS='halt_on_error=1 exitcode=66'
for kernel in strided blocksum warpsum coopsum partition sum1_atomic; do
    for checks in on off; do
        ./cutor --device sim --jobs 4 -c "launch $kernel n=100000 check=$checks; access; branches; profile" >/dev/null
    done
done
./cutor --device sim --jobs 4 -c 'launch matmul2_tiled size=128; launch transpose3_padded; partials' >/dev/null
CUTOR=$PWD/cutor SRCDIR=$top BUILDDIR=$PWD bash "$top/tests/sim/run.sh"
echo "ThreadSanitizer found nothing"
