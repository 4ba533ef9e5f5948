/* progress.h - what a long launch on the simulator says while it runs. */
#pragma once
#include "view/screen.h"

/* Call several times a second. `done` is from 0 to 1, and `seconds` is the launch's age. */
void view_progress(Screen *screen, const char *kernel, gboolean checked, double done,
                   double seconds);
