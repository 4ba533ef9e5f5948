#!/bin/bash
# The GPU tests without a GPU: the real worker and client, over CUDA calls that the simulator does.
# shellcheck source=tests/lib.sh
. "$SRCDIR/tests/lib.sh"
[ -x "$BUILDDIR/tests/gpu/fake-worker" ] || skip "the CUDA Toolkit is not installed"

old() { LD_LIBRARY_PATH=$BUILDDIR/tests/gpu "$CUTOR" "$@" 2>&1 | tr -s ' \n' ' '; }
has "an old driver is named" "it runs CUDA up to 10.2" "$(old --device gpu -c 'launch vecadd')"
has "with a remedy" "Update the driver" "$(old --device gpu -c 'launch vecadd')"
has "and the simulator takes over" PASSED "$(old -c 'launch vecadd')"

# cutor finds its worker beside itself.
mkdir tree kept
cp "$CUTOR" tree/cutor
ln -s "$SRCDIR" tree/source-tree
ln -s "$BUILDDIR/kernels" tree/kernels
ln -s "$BUILDDIR/tests/gpu/fake-worker" tree/cutor-gpu
export CUTOR=$scratch/tree/cutor FAKE_CUDA_KEEP=$scratch/kept
memory_mib=128
# shellcheck source=tests/gpu/device.sh
. "$SRCDIR/tests/gpu/device.sh"

mapfile -t probed < <(grep -l cutor_probe kept/*.ptx)
check "the probes were run" test "${#probed[@]}" -ge 6
ptxas=$(PATH=$PATH:/usr/local/cuda/bin command -v ptxas) && for ptx in "${probed[@]}"; do
    check "ptxas accepts probed $(grep -om1 'entry [_[:alnum:]]*' "$ptx")" \
        "$ptxas" -O0 -arch=sm_75 "$ptx" -o probed.cubin
done
finish
