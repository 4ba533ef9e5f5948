/* replay.h - a launch's first run: set up, and then run under the checks as a second step. */
#pragma once
#include "workspace/launch.h"

Replay *replay_new(Launch *launch, CompileBuild build, GError **error);
/* Runs it under the checks that the launch's settings ask for, which add to `findings`. */
gboolean replay_run_checked(Replay *replay, SimLaunch how, Findings *findings, GError **error);

/* `how`, with the launch's kernel, shape and settings filled in. */
SimLaunch replay_shape(const Launch *launch, const PtxFunction *function, const SimLaunch *how);
