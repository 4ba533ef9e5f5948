/* outline.h - a launch's sites and regions, which only the simulator makes, without its run. */
#pragma once
#include "workspace/launch.h"

typedef struct {
    Observer observer; /* private */
    LaunchInfo info;   /* of the optimised build, without shared arrays and argument bytes */
    Replay *replay;    /* stopped before its first block; it owns the sites and regions */
} Outline;

Outline *outline_new(Launch *launch, GError **error);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)
