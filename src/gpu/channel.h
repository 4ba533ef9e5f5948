/* channel.h - the worker process: starting it, one exchange with it, and its end. */
#pragma once
#include "gpu/protocol.h"

#include <glib.h>

/* Starts a worker for `device` and gives the GpuInfo of every GPU that it sees. */
GArray *channel_start(int device, GError **error);
void channel_stop(void);

/* FALSE once the worker is gone. If it died unnoticed, *death gets how, to g_free. */
gboolean channel_is_alive(char **death);

/* Sends request->size bytes of `sent` with the request and receives as many into `received`; either
 * may be NULL. Ctrl-C and faults end the worker. */
gboolean channel_call(const GpuRequest *request, const void *sent, void *received, GpuReply *reply,
                      GError **error);

/* Moves what the worker has printed to `output`, which may be NULL. */
void channel_take_output(GString *output);

const char *channel_fault(void);
