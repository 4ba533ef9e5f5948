/* resources.h - what a kernel takes on a GPU that is not here, as NVIDIA's assembler reports it. */
#pragma once
#include <glib.h>

typedef struct {
    int registers;   /* per thread */
    int shared_size; /* static bytes per block */
} Resources;

/* `capability` is such as 90. Fails with CUTOR_ERROR_MISSING where there is no ptxas. */
gboolean compile_resources(const char *ptx, const char *entry, int capability, Resources *resources,
                           GError **error);
