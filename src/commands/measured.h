/* measured.h - what bench, sweep and occupancy share: which launch, and on which GPU. */
#pragma once
#include "analysis/timing/models.h"
#include "commands/options.h"
#include "workspace/launch.h"

/* The GPU that gpu= names; NULL without that key. */
gboolean options_gpu(const Options *options, const GpuModel **model, GError **error);

/* The plain words but `csv`, joined again: a kernel as `launch` takes it, or "". */
char *options_kernel_text(const Options *options);

/* Whether a key is the command's own, and so no part of the launch. */
gboolean is_measuring_key(const char *key);

/* `kernel` bound with `pairs`; or without a kernel, the last launch with those changes. */
Launch *bind_measured(Workspace *workspace, const char *kernel, const char *pairs, GError **error);

gboolean cmd_sweep(Call *call, GError **error);
