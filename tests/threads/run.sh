#!/bin/bash
# Runs the simulator's threads, the race proof, the views' observers and grading under
# ThreadSanitizer. It needs a build of its own, in build-tsan/, and so is no part of `make check`.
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
wrapped=$(nm locks.o | sed -n 's/.* T __wrap_/-Wl,--wrap=/p' | xargs)
make -s cutor LDFLAGS="$PWD/locks.o $wrapped"

export G_SLICE=always-malloc TSAN_OPTIONS='halt_on_error=1 exitcode=66'
for kernel in strided blocksum warpsum coopsum partition sum1_atomic; do
    for checks in on off; do
        ./cutor --device sim --jobs 4 -c "launch $kernel n=100000 check=$checks; access; branches; profile" >/dev/null
    done
done
./cutor --device sim --jobs 4 -c 'launch matmul2_tiled size=128; launch transpose3_padded; partials' >/dev/null
CUTOR=$PWD/cutor SRCDIR=$top BUILDDIR=$PWD bash "$top/tests/sim/run.sh"

# GLib frees its queues' nodes in another thread than made them, under locks that cannot be wrapped.
echo 'called_from_lib:libglib-2.0.so' >suppressions
rm -rf class && mkdir class
for student in 1 2 3 4 5 6; do
    cat "$top/labs/reduce/solution.cu" - <<<"// $student" >"class/$student.cu"
done
XDG_CACHE_HOME=$PWD/class/cache TSAN_OPTIONS="$TSAN_OPTIONS suppressions=suppressions" \
    ./cutor grade reduce class/*.cu --jobs 3 >/dev/null
echo "ThreadSanitizer found nothing"
