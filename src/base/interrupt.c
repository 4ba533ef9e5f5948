#include "base/interrupt.h"

#include "base/error.h"

static gint pending;

void interrupt_raise(void) {
    g_atomic_int_set(&pending, TRUE);
}

void interrupt_clear(void) {
    g_atomic_int_set(&pending, FALSE);
}

gboolean interrupt_pending(void) {
    return g_atomic_int_get(&pending);
}

gboolean interrupt_check(GError **error) {
    return !interrupt_pending() || fail(error, CUTOR_ERROR_INTERRUPTED, "interrupted");
}
