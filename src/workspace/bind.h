/* bind.h - from what follows `launch` to a Launch that is ready to run. */
#pragma once
#include "workspace/launch.h"

/* "blocksum grid=64 n=1000" or "vecadd<int><<<4, 256>>>(a, b, c, n)". Nothing in the workspace
 * changes, except that a kernel whose file changed is reloaded. */
Launch *launch_bind(Workspace *workspace, const char *text, GError **error);

/* `earlier` from the same inputs, with changes such as "block=128" (or ""), and with its kernel as
 * the workspace has it now. Defaults that follow the shape are made afresh. */
Launch *launch_bind_again(Workspace *workspace, const Launch *earlier, const char *changes,
                          GError **error);
