#include "base/error.h"

GQuark cutor_error_quark(void) {
    return g_quark_from_static_string("cutor-error");
}

gboolean fail(GError **error, CutorError code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(CUTOR_ERROR, code, format, arguments));
    va_end(arguments);
    return FALSE;
}
