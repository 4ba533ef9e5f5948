/* error.h - the one GError domain. A message says what is wrong, where, and what to try. */
#pragma once
#include <glib.h>

#define CUTOR_ERROR (cutor_error_quark())
GQuark cutor_error_quark(void);

typedef enum {
    CUTOR_ERROR_INPUT,       /* bad usage, a bad file, input past a limit */
    CUTOR_ERROR_COMPILE,     /* the compiler refused the student's code */
    CUTOR_ERROR_UNSUPPORTED, /* valid CUDA that cutor refuses by name */
    CUTOR_ERROR_MISSING,     /* a compiler, driver or installed file is absent */
    CUTOR_ERROR_MEMORY,      /* too large for the machine or the device */
    CUTOR_ERROR_DEVICE,      /* the GPU or its worker failed */
    CUTOR_ERROR_INTERRUPTED, /* Ctrl-C */
} CutorError;

/* Sets *error and returns FALSE, so that a function can end with `return fail(...)`. */
gboolean fail(GError **error, CutorError code, const char *format, ...) G_GNUC_PRINTF(3, 4);
