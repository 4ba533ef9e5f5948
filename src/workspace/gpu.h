/* gpu.h - a bound launch on a real GPU, and what it would cost on one. */
#pragma once
#include "analysis/timing/estimate.h"
#include "gpu/gpu.h"
#include "workspace/launch.h"

/* Runs the optimised build and fills in every buffer's `after`, and ran, device, device_name,
 * capability, build, end, ms and output. A kernel's fault is no failure: it adds a finding to
 * launch->findings, which must exist, and leaves each `after` the same as `before`. */
gboolean launch_run_on_gpu(Launch *launch, int device, GError **error);

/* For a launch that ran on a GPU: runs it there again with probes, and tells how->observers what
 * the hardware recorded in the blocks how->watched (all, if there are none), as one ordered pass
 * over the optimised build. The events are `access` (global memory), `sync`, and `step` for
 * arithmetic on what a shuffle gave. Each warp's are in order, and a block's warps come one after
 * the other. The result holds the sites and regions; its own run is empty. *same says whether
 * this run left the launch's outputs, bit for bit. */
Replay *launch_probe(Launch *launch, const SimLaunch *how, gboolean *same, GError **error);

/* Counts a few blocks of the optimised build on the simulator, once per launch, which need not
 * have run. Give the result to estimate_time. It fails for a kernel that faults or hangs. */
const Workload *launch_workload(Launch *launch, GError **error);
