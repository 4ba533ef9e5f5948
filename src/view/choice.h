/* choice.h - what the student chose to see in a view, and what it suggests next.
 * A view's *_show draws facts that are not empty, and adds commands to `next`. Its *_to_json adds
 * fields to an object. */
#pragma once
#include <glib.h>

enum {
    NOT_CHOSEN = -1
};

/* Adds to a list of commands for screen_next. */
G_GNUC_PRINTF(2, 3) static inline void suggest(GString *commands, const char *format, ...) {
    if (commands->len > 0)
        g_string_append(commands, " · ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(commands, format, arguments);
    va_end(arguments);
}
