/* breakpoints.c - the debugger's words that set, change and list breakpoints and watches. */
#include "commands/debug/prompt.h"

#include "base/error.h"

/* FALSE for NULL, which is what a refused one is. */
static gboolean show_one(Prompt *prompt, const Breakpoint *breakpoint) {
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
    Breakpoint *breakpoint = debugger_break(prompt->debugger, parts[0] ? parts[0] : "",
                                            parts[0] ? parts[1] : NULL, error);
    if (breakpoint)
        breakpoint->temporary = g_str_has_prefix(prompt->name, "tb");
    return show_one(prompt, breakpoint);
}

gboolean word_watch(Prompt *prompt, GError **error) {
    return prompt_needs_text(prompt, error) &&
           show_one(prompt, debugger_watch(prompt->debugger, prompt->text, error));
}

static Breakpoint *find_numbered(const Prompt *prompt, const char *digits, GError **error) {
    guint64 number;
    Breakpoint *breakpoint = g_ascii_string_to_unsigned(digits, 10, 1, G_MAXINT, &number, NULL)
                                 ? debugger_breakpoint(prompt->debugger, (int)number)
                                 : NULL;
    if (!breakpoint)
        fail(error, CUTOR_ERROR_INPUT, "there is no breakpoint '%.40s'. `breakpoints` lists them",
             digits);
    return breakpoint;
}

/* The numbers that follow the word, or without any those of all breakpoints. */
static GArray *chosen_numbers(const Prompt *prompt, GError **error) {
    const Debugger *debugger = prompt->debugger;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(int));
    g_auto(GStrv) typed = g_regex_split_simple("[\\s,]+", prompt->text, G_REGEX_RAW, 0);
    for (char **digits = typed; *digits; digits++) {
        const Breakpoint *breakpoint = find_numbered(prompt, *digits, error);
        if (!breakpoint)
            return NULL;
        g_array_append_val(numbers, breakpoint->number);
    }
    for (guint k = 0; !*prompt->text && k < debugger->breakpoints->len; k++)
        g_array_append_val(numbers, debugger_breakpoint_at(debugger, k)->number);
    return g_steal_pointer(&numbers);
}

gboolean word_condition(Prompt *prompt, GError **error) {
    if (!*prompt->text)
        return fail(error, CUTOR_ERROR_INPUT, "name a breakpoint, as in: condition 1 i == 100");
    g_auto(GStrv) parts = g_strsplit_set(prompt->text, " \t", 2);
    Breakpoint *breakpoint = find_numbered(prompt, parts[0], error);
    if (breakpoint && !breakpoint->file)
        return fail(error, CUTOR_ERROR_INPUT, "that is a watch, which takes no condition");
    return breakpoint && debugger_set_condition(prompt->debugger, breakpoint, parts[1], error) &&
           show_one(prompt, breakpoint);
}

gboolean word_enable(Prompt *prompt, GError **error) {
    g_autoptr(GArray) numbers = chosen_numbers(prompt, error);
    for (guint k = 0; numbers && k < numbers->len; k++)
        debugger_breakpoint(prompt->debugger, g_array_index(numbers, int, k))->disabled =
            g_str_equal(prompt->name, "disable");
    return numbers && word_breakpoints(prompt, error);
}

gboolean word_delete(Prompt *prompt, GError **error) {
    g_autoptr(GArray) numbers = chosen_numbers(prompt, error);
    for (guint k = 0; numbers && k < numbers->len; k++)
        debugger_delete(prompt->debugger, g_array_index(numbers, int, k));
    return numbers && word_breakpoints(prompt, error);
}

gboolean word_clear(Prompt *prompt, GError **error) {
    Debugger *debugger = prompt->debugger;
    guint count = debugger->breakpoints->len;
    Breakpoint place = {0};
    if (!debugger_locate(debugger, prompt->text, &place, error))
        return FALSE;
    for (guint k = count; k-- > 0;) {
        const Breakpoint *each = debugger_breakpoint_at(debugger, k);
        if (each->line == place.line && g_strcmp0(each->file, place.file) == 0)
            debugger_delete(debugger, each->number);
    }
    if (debugger->breakpoints->len == count)
        return fail(error, CUTOR_ERROR_INPUT, "line %d has no breakpoint. `breakpoints` lists them",
                    place.line);
    return word_breakpoints(prompt, error);
}

gboolean word_breakpoints(Prompt *prompt, GError **error G_GNUC_UNUSED) {
    const Debugger *debugger = prompt->debugger;
    json_t *list = json_array();
    for (guint k = 0; k < debugger->breakpoints->len; k++) {
        view_breakpoint(prompt->screen, debugger_breakpoint_at(debugger, k));
        json_array_append_new(list, breakpoint_to_json(debugger_breakpoint_at(debugger, k)));
    }
    if (debugger->breakpoints->len == 0)
        screen_line(prompt->screen, ROLE_PLAIN, "  No breakpoints or watches.");
    json_object_set_new(prompt->json, "breakpoints", list);
    return TRUE;
}
