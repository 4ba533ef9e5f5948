/* replay.h - launch_replay in its two steps, for a caller that needs the regions in between. */
#pragma once
#include "workspace/launch.h"

Replay *replay_new(Launch *launch, CompileBuild build, GError **error);
gboolean replay_run(Replay *replay, const SimLaunch *how, GError **error);
/* The same under the checks that the launch's settings ask for, which add to `findings`. */
gboolean replay_run_checked(Replay *replay, SimLaunch how, Findings *findings, GError **error);

/* `how`, with the launch's kernel, shape and settings filled in. */
SimLaunch replay_shape(const Launch *launch, const PtxFunction *function, const SimLaunch *how);
