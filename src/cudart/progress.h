/* progress.h - what a long launch says while it runs. */
#pragma once
#include <glib.h>

typedef struct {
    const char *kernel;
    gboolean checked, redoing;
    gint64 start, pass_start, last_shown; /* last_shown is 0 until something is */
} Progress;

Progress progress_begin(const char *kernel, gboolean checked);
void progress_tell(guint64 done, guint64 blocks, gboolean redoing, void *progress); /* see SimLaunch */
void progress_end(const Progress *progress);
