/* breakpoints.c - the list of breakpoints and watches. A condition's names are checked when it is
 * set, against the whole module, since its scope is known only where it is met. */
#include "analysis/debug/debugger.h"

#include "analysis/debug/variables.h"
#include "base/error.h"

gboolean debugger_locate(const Debugger *debugger, const char *where, Breakpoint *breakpoint,
                         GError **error) {
    const PtxModule *module = debugger->debuggee.module;
    const char *colon = strrchr(where, ':'), *digits = colon ? colon + 1 : where;
    guint64 line = debugger_frame(debugger)->line;
    if (*where && !g_ascii_string_to_unsigned(digits, 10, 1, G_MAXINT, &line, NULL)) {
        const PtxLocation *start = find_function_start(module, where);
        if (!start)
            return fail(error, CUTOR_ERROR_INPUT,
                        "'%.60s' is neither a line nor a function. Try: break 12 if i == 100",
                        where);
        *breakpoint = (Breakpoint){.file = start->file->path, .line = start->line};
        return TRUE;
    }
    g_autofree char *name = colon ? g_strndup(where, colon - where) : NULL;
    const char *file = name ? find_source_file(module, name) : debugger_frame(debugger)->file;
    if (!file)
        return fail(error, CUTOR_ERROR_INPUT, "the kernel has no code from %s", name);
    *breakpoint = (Breakpoint){.file = file, .line = first_code_line(module, file, (int)line)};
    return breakpoint->line ||
           fail(error, CUTOR_ERROR_INPUT,
                "there is no code at line %d or after it. `list` shows the source", (int)line);
}

gboolean debugger_set_condition(const Debugger *debugger, Breakpoint *breakpoint,
                                const char *condition, GError **error) {
    g_autoptr(Expr) expr = condition ? expr_parse(condition, error) : NULL;
    if (condition && (!expr || !variables_check_names(debugger->debuggee.module, expr, error)))
        return FALSE;
    expr_free(breakpoint->expr);
    breakpoint->expr = g_steal_pointer(&expr);
    return TRUE;
}

static Breakpoint *add(Debugger *debugger, Breakpoint breakpoint, const char *text,
                       GError **error) {
    if (!debugger_set_condition(debugger, &breakpoint, text, error))
        return NULL;
    breakpoint.number = ++debugger->last_number;
    g_array_append_val(debugger->breakpoints, breakpoint);
    return debugger_breakpoint(debugger, breakpoint.number);
}

Breakpoint *debugger_break(Debugger *debugger, const char *where, const char *condition,
                           GError **error) {
    Breakpoint breakpoint = {0};
    return debugger_locate(debugger, where, &breakpoint, error)
               ? add(debugger, breakpoint, condition, error)
               : NULL;
}

/* What cannot be read here may be a variable that is declared further on. */
Breakpoint *debugger_watch(Debugger *debugger, const char *text, GError **error) {
    g_autoptr(GPtrArray) readings = debugger_read(debugger, text, NULL);
    const Reading *reading = readings ? readings->pdata[0] : NULL;
    if (reading && reading->rows->len != 1) {
        fail(error, CUTOR_ERROR_INPUT, "%s is not one number. Watch an element or a member of it",
             text);
        return NULL;
    }
    return add(debugger, (Breakpoint){.function = frame_name(debugger_frame(debugger))}, text,
               error);
}

Breakpoint *debugger_breakpoint(const Debugger *debugger, int number) {
    for (guint k = 0; k < debugger->breakpoints->len; k++)
        if (debugger_breakpoint_at(debugger, k)->number == number)
            return debugger_breakpoint_at(debugger, k);
    return NULL;
}

void debugger_delete(Debugger *debugger, int number) {
    for (guint k = debugger->breakpoints->len; k-- > 0;)
        if (debugger_breakpoint_at(debugger, k)->number == number)
            g_array_remove_index(debugger->breakpoints, k);
    if (debugger->stop.number && !debugger_breakpoint(debugger, debugger->stop.number))
        debugger->stop = (Stop){.at = debugger->stop.at};
}
