/* look.c - the debugger's words that stay in place: printing, listing, and setting breakpoints. */
#include "commands/debug/prompt.h"

#include "base/error.h"

enum {
    LISTED_LINES = 14
};

static gboolean needs_text(const Prompt *prompt, GError **error) {
    return *prompt->text || fail(error, CUTOR_ERROR_INPUT,
                                 "%s what? Try `%s threadIdx.x`. `locals` lists the variables",
                                 prompt->name, prompt->name);
}

gboolean word_print(Prompt *prompt, GError **error) {
    g_autoptr(GPtrArray) readings =
        needs_text(prompt, error) ? debugger_read(prompt->debugger, prompt->text, error) : NULL;
    if (!readings)
        return FALSE;
    view_reading(prompt->screen, prompt->debugger, readings->pdata[0], prompt->hexadecimal);
    reading_add_json(prompt->json, readings->pdata[0]);
    return TRUE;
}

gboolean word_display(Prompt *prompt, GError **error) {
    if (!word_print(prompt, error))
        return FALSE;
    if (!g_ptr_array_find_with_equal_func(prompt->displays, prompt->text, g_str_equal, NULL))
        g_ptr_array_add(prompt->displays, g_strdup(prompt->text));
    return TRUE;
}

gboolean word_undisplay(Prompt *prompt, GError **error) {
    guint index;
    if (!*prompt->text)
        g_ptr_array_set_size(prompt->displays, 0);
    else if (g_ptr_array_find_with_equal_func(prompt->displays, prompt->text, g_str_equal, &index))
        g_ptr_array_remove_index(prompt->displays, index);
    else
        return fail(error, CUTOR_ERROR_INPUT,
                    "'%.40s' is not on display. Plain `undisplay` ends all", prompt->text);
    return TRUE;
}

gboolean word_locals(Prompt *prompt, GError **error) {
    g_autoptr(GPtrArray) readings = debugger_read(prompt->debugger, NULL, error);
    if (!readings)
        return FALSE;
    view_readings_briefly(prompt->screen, prompt->debugger, readings);
    if (readings->len == 0)
        screen_line(prompt->screen, ROLE_PLAIN, "  No variable is in scope here.");
    json_object_set_new(prompt->json, "variables", readings_to_json(readings));
    return TRUE;
}

gboolean word_backtrace(Prompt *prompt, GError **error G_GNUC_UNUSED) {
    view_backtrace(prompt->screen, prompt->debugger, &prompt->subject);
    json_object_set_new(prompt->json, "frames", backtrace_to_json(prompt->debugger));
    return TRUE;
}

/* Without a line it goes on where it left off, as in gdb. */
gboolean word_list(Prompt *prompt, GError **error) {
    int middle = debugger_frame(prompt->debugger)->line;
    if (!prompt_number(prompt, 1, G_MAXINT / 2, &middle, error))
        return FALSE;
    int first =
        prompt->listed && !*prompt->text ? prompt->listed + 1 : MAX(middle - LISTED_LINES / 2, 1);
    int shown = view_listing(prompt->screen, prompt->debugger, &prompt->subject, first,
                             first + LISTED_LINES - 1);
    prompt->listed = shown ? first + shown - 1 : 0;
    if (!shown)
        screen_line(prompt->screen, ROLE_PLAIN, "  The source has no line %d.", first);
    return TRUE;
}

static gboolean show_new(Prompt *prompt, const Breakpoint *breakpoint) {
    if (breakpoint) {
        view_breakpoint(prompt->screen, breakpoint);
        json_object_update_new(prompt->json, breakpoint_to_json(breakpoint));
    }
    return breakpoint != NULL;
}

gboolean word_break(Prompt *prompt, GError **error) {
    g_auto(GStrv) parts = g_regex_split_simple("(?:^|\\s+)if\\b\\s*", prompt->text, G_REGEX_RAW, 0);
    if (g_strv_length(parts) > 2)
        return fail(error, CUTOR_ERROR_INPUT, "a breakpoint has one `if`. Join conditions with &&");
    return show_new(prompt, debugger_break(prompt->debugger, parts[0] ? parts[0] : "",
                                           parts[0] ? parts[1] : NULL, error));
}

gboolean word_watch(Prompt *prompt, GError **error) {
    return needs_text(prompt, error) &&
           show_new(prompt, debugger_watch(prompt->debugger, prompt->text, error));
}

gboolean word_delete(Prompt *prompt, GError **error) {
    Debugger *debugger = prompt->debugger;
    int number = 0;
    if (!prompt_number(prompt, 1, MAX(debugger->last_number, 1), &number, error))
        return FALSE;
    if (number && !debugger_breakpoint(debugger, number))
        return fail(error, CUTOR_ERROR_INPUT, "there is no breakpoint %d. `breakpoints` lists them",
                    number);
    debugger_delete(debugger, number);
    return word_breakpoints(prompt, error);
}

gboolean word_breakpoints(Prompt *prompt, GError **error G_GNUC_UNUSED) {
    const GArray *breakpoints = prompt->debugger->breakpoints;
    json_t *list = json_array();
    for (guint k = 0; k < breakpoints->len; k++) {
        view_breakpoint(prompt->screen, &g_array_index(breakpoints, Breakpoint, k));
        json_array_append_new(list, breakpoint_to_json(&g_array_index(breakpoints, Breakpoint, k)));
    }
    if (breakpoints->len == 0)
        screen_line(prompt->screen, ROLE_PLAIN, "  No breakpoints or watches.");
    json_object_set_new(prompt->json, "breakpoints", list);
    return TRUE;
}

gboolean word_info(Prompt *prompt, GError **error) {
    static const struct {
        const char *topic;
        WordHandler *handler;
    } topics[] = {{"locals", word_locals},
                  {"args", word_locals},
                  {"breakpoints", word_breakpoints},
                  {"watchpoints", word_breakpoints},
                  {"stack", word_backtrace}};
    for (size_t k = 0; *prompt->text && k < G_N_ELEMENTS(topics); k++)
        if (g_str_has_prefix(topics[k].topic, prompt->text))
            return topics[k].handler(prompt, error);
    return fail(error, CUTOR_ERROR_INPUT, "info takes locals, breakpoints or stack");
}
