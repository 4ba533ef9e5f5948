/* look.c - the debugger's words that stay in place: printing, listing and `info`. */
#include "commands/debug/prompt.h"

#include "base/error.h"

enum {
    LISTED_LINES = 14
};

gboolean word_print(Prompt *prompt, GError **error) {
    g_autoptr(GPtrArray) readings = prompt_needs_text(prompt, error)
                                        ? debugger_read(prompt->debugger, prompt->text, error)
                                        : NULL;
    if (!readings)
        return FALSE;
    view_reading(prompt->screen, prompt->debugger, readings->pdata[0], prompt->radix);
    reading_add_json(prompt->json, readings->pdata[0]);
    return TRUE;
}

gboolean word_whatis(Prompt *prompt, GError **error) {
    g_autoptr(GPtrArray) readings = prompt_needs_text(prompt, error)
                                        ? debugger_read(prompt->debugger, prompt->text, error)
                                        : NULL;
    if (!readings)
        return FALSE;
    const char *type = ((const Reading *)readings->pdata[0])->type;
    screen_paragraph(prompt->screen, ROLE_PLAIN, 2, "%s",
                     type ? type : "That is a calculation or a slice, which has no declared type.");
    json_object_set_new(prompt->json, "type", json_from_text(type));
    return TRUE;
}

static gboolean remove_display(Prompt *prompt, const char *text) {
    for (guint k = 0; k < prompt->displays->len; k++)
        if (g_str_equal(g_array_index(prompt->displays, Display, k).text, text)) {
            g_array_remove_index(prompt->displays, k);
            return TRUE;
        }
    return FALSE;
}

static gboolean list_displays(Prompt *prompt, GError **error G_GNUC_UNUSED) {
    for (guint k = 0; k < prompt->displays->len; k++)
        screen_paragraph(prompt->screen, ROLE_PLAIN, 2, "%u: %s", k + 1,
                         g_array_index(prompt->displays, Display, k).text);
    if (prompt->displays->len == 0)
        screen_line(prompt->screen, ROLE_PLAIN, "  Nothing is on display.");
    return TRUE;
}

gboolean word_display(Prompt *prompt, GError **error) {
    if (!word_print(prompt, error))
        return FALSE;
    remove_display(prompt, prompt->text);
    g_array_append_vals(prompt->displays, &(Display){g_strdup(prompt->text), prompt->radix}, 1);
    return TRUE;
}

/* It takes the expression, or its number in `info display`. */
gboolean word_undisplay(Prompt *prompt, GError **error) {
    guint64 number;
    if (!*prompt->text)
        g_array_set_size(prompt->displays, 0);
    else if (prompt->displays->len > 0 &&
             g_ascii_string_to_unsigned(prompt->text, 10, 1, prompt->displays->len, &number, NULL))
        g_array_remove_index(prompt->displays, number - 1);
    else if (!remove_display(prompt, prompt->text))
        return fail(error, CUTOR_ERROR_INPUT,
                    "'%.40s' is not on display. Plain `undisplay` ends all", prompt->text);
    return TRUE;
}

static gboolean show_variables(Prompt *prompt, gboolean only_parameters, GError **error) {
    const Debugger *debugger = prompt->debugger;
    g_autoptr(GPtrArray) readings = debugger_read(debugger, NULL, error);
    if (!readings)
        return FALSE;
    for (guint k = readings->len; only_parameters && k-- > 0;) {
        const char *name = ((const Reading *)readings->pdata[k])->label;
        if (!frame_variable(debugger->debuggee.module, debugger_frame(debugger), name)
                 ->is_parameter)
            g_ptr_array_remove_index(readings, k);
    }
    view_readings_briefly(prompt->screen, debugger, readings);
    if (readings->len == 0)
        screen_line(prompt->screen, ROLE_PLAIN, "  No %s is in scope here.",
                    only_parameters ? "parameter" : "variable");
    json_object_set_new(prompt->json, "variables", readings_to_json(readings));
    return TRUE;
}

gboolean word_locals(Prompt *prompt, GError **error) {
    return show_variables(prompt, FALSE, error);
}

static gboolean show_parameters(Prompt *prompt, GError **error) {
    return show_variables(prompt, TRUE, error);
}

gboolean word_backtrace(Prompt *prompt, GError **error G_GNUC_UNUSED) {
    view_backtrace(prompt->screen, prompt->debugger);
    json_object_set_new(prompt->json, "frames", backtrace_to_json(prompt->debugger));
    return TRUE;
}

static gboolean find_function(const Prompt *prompt, int *line, GError **error) {
    Breakpoint place = {0};
    if (!debugger_locate(prompt->debugger, prompt->text, &place, error))
        return FALSE;
    *line = place.line;
    return g_str_equal(place.file, debugger_frame(prompt->debugger)->file) ||
           fail(error, CUTOR_ERROR_INPUT, "that is in %s, and `list` shows only the present file",
                place.file);
}

/* Without a line it goes on where it left off, as in gdb. */
gboolean word_list(Prompt *prompt, GError **error) {
    int middle = debugger_frame(prompt->debugger)->line;
    if (g_ascii_isalpha(*prompt->text) ? !find_function(prompt, &middle, error)
                                       : !prompt_number(prompt, 1, G_MAXINT / 2, &middle, error))
        return FALSE;
    int first =
        prompt->listed && !*prompt->text ? prompt->listed + 1 : MAX(middle - LISTED_LINES / 2, 1);
    int shown = view_listing(prompt->screen, prompt->debugger, first, first + LISTED_LINES - 1);
    prompt->listed = shown ? first + shown - 1 : 0;
    if (!shown)
        screen_line(prompt->screen, ROLE_PLAIN, "  The source has no line %d.", first);
    return TRUE;
}

static gboolean show_threads(Prompt *prompt, GError **error) {
    g_autoptr(GArray) groups = debugger_thread_groups(prompt->debugger, error);
    if (!groups)
        return FALSE;
    view_thread_groups(prompt->screen, prompt->debugger, groups);
    json_object_set_new(prompt->json, "threads", thread_groups_to_json(groups));
    return TRUE;
}

static gboolean show_place(Prompt *prompt, GError **error G_GNUC_UNUSED) {
    prompt_show_stop(prompt);
    return TRUE;
}

/* As in gdb, a topic may be cut short. cuda-gdb's `info cuda threads` works too. */
gboolean word_info(Prompt *prompt, GError **error) {
    static const struct {
        const char *topic;
        WordHandler *handler;
    } topics[] = {
        {"locals", word_locals},
        {"args", show_parameters},
        {"breakpoints", word_breakpoints},
        {"watchpoints", word_breakpoints},
        {"stack", word_backtrace},
        {"threads", show_threads},
        {"warps", show_threads},
        {"lanes", show_threads},
        {"display", list_displays},
        {"frame", show_place},
        {"line", show_place},
        {"source", show_place},
    };
    const char *topic =
        prompt->text + (g_str_has_prefix(prompt->text, "cuda ") ? strlen("cuda ") : 0);
    for (size_t k = 0; *topic && k < G_N_ELEMENTS(topics); k++)
        if (g_str_has_prefix(topics[k].topic, topic))
            return topics[k].handler(prompt, error);
    return fail(error, CUTOR_ERROR_INPUT,
                "info takes threads, locals, args, breakpoints, display, frame or stack");
}
