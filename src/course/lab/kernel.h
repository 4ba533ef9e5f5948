/* kernel.h - a kernel lab's cases, run on the simulator under every check. */
#pragma once
#include "course/lab/judge.h"

/* Compiles the submission, whose comments then say nothing about any launch. */
Source *kernel_lab_load(const Lab *lab, const char *submission, GError **error);

/* The case's launch, bound and not yet run. NULL with a loss if the kernel does not fit the lab;
 * NULL with an error if the lab is at fault. */
Launch *kernel_lab_bind(Case *self, Source *source, const Settings *settings, Loss *loss,
                        GError **error);

/* Runs the launch, and adds to `loss` all that is wrong with it. */
gboolean kernel_lab_judge(Case *self, Launch *launch, Loss *loss, GError **error);
