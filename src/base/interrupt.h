/* interrupt.h - Ctrl-C as a flag. The shell's signal handler raises it; long loops poll it. */
#pragma once
#include <glib.h>

void interrupt_raise(void); /* safe in a signal handler */
void interrupt_clear(void);
gboolean interrupt_pending(void);

/* FALSE, with CUTOR_ERROR_INTERRUPTED, once the flag is raised. */
gboolean interrupt_check(GError **error);
