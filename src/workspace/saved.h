/* saved.h - a workspace in a file: its arrays, values and kernels, but not its last launch.
 *
 *     cutor workspace 1 CHECKSUM      the format's version; MD5 of all that follows this line
 *     {"entries": [...], ...}         one line of JSON
 *     bytes                           for each array: which bytes are defined, then the elements
 *
 * Opening compiles nothing and so starts no program. */
#pragma once
#include "workspace/workspace.h"

/* Atomically. */
gboolean workspace_save(const Workspace *workspace, const char *path, GError **error);

Workspace *workspace_open(const char *path, const Settings *settings, GError **error);
