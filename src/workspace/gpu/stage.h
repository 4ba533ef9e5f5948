/* stage.h - a launch set up on a GPU: its code loaded, and its buffers filled with its inputs.
 * CUDA does not say which bytes a kernel wrote, so uninitialised ones start as a poison word. */
#pragma once
#include "gpu/gpu.h"
#include "workspace/launch.h"

/* A NaN as a float, and as the upper half of a double; and one that no arithmetic makes. */
#define POISON 0xfff5a5c3u

typedef struct {
    const Launch *launch;
    PtxModule *module;
    const char *ptx;
    GpuAddress *addresses; /* per buffer; 0 for a variable that this build does without */
    GpuLaunch gpu;
} Stage;

/* `ptx` is the optimised build's text with probes, which must outlive the stage, or NULL for the
 * build as it is. `notice` is as for gpu_open. */
Stage *stage_new(const Launch *launch, int device, const char *ptx, char **notice, GError **error);
void stage_free(Stage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, stage_free)

/* Puts the inputs there again, with another poison if need be. */
gboolean stage_fill(Stage *stage, guint32 poison, GError **error);

/* The byte that `poison` puts at `offset` of a buffer. */
static inline guint8 poison_byte(guint32 poison, gsize offset) {
    return poison >> (offset % 4 * 8);
}
