/* patch.c - changes are found by their text, not by line numbers, so a kernel can be reworded. */
#include "course/patch.h"
#include "base/error.h"

#include <string.h>

/* Adds a line in the form in which lines are compared. */
static void append_stripped(GString *text, const char *line) {
    g_autofree char *copy = g_strdup(line);
    g_string_append(text, g_strstrip(copy));
    g_string_append_c(text, '\n');
}

static guint count_lines(const char *from, const char *to) {
    guint count = 0;
    for (; from < to; from++)
        count += *from == '\n';
    return count;
}

/* `before` is stripped lines after a leading "\n"; `after` is whole lines. */
static gboolean replace(GString *source, const GString *before, const GString *after,
                        GError **error) {
    g_auto(GStrv) lines = g_strsplit(source->str, "\n", -1);
    g_autoptr(GString) stripped = g_string_new("\n");
    for (char **line = lines; *line; line++)
        append_stripped(stripped, *line);
    const char *match = strstr(stripped->str, before->str);
    if (!match)
        return fail(error, CUTOR_ERROR_INPUT, "the lines that this diff changes are not there");
    if (strstr(match + 1, before->str))
        return fail(error, CUTOR_ERROR_INPUT,
                    "this diff fits in several places; add an unchanged line to it");

    guint first = count_lines(stripped->str, match);
    guint end = first + count_lines(before->str + 1, before->str + before->len);
    g_string_truncate(source, 0);
    for (guint i = 0; lines[i]; i++)
        if (i == first)
            g_string_append(source, after->str);
        else if ((i < first || i >= end) && lines[i + 1])
            g_string_append_printf(source, "%s\n", lines[i]);
    return TRUE;
}

char *patch_apply(const char *source, const char *diff, GError **error) {
    g_autoptr(GString) result = g_string_new(source);
    g_autoptr(GString) before = g_string_new("\n"), after = g_string_new(NULL);
    g_autofree char *body = g_strchomp(g_strdup(diff));
    g_auto(GStrv) lines = g_strsplit(body, "\n", -1);
    for (char **line = lines;; line++) {
        if (*line && !g_str_has_prefix(*line, "@@")) {
            const char *text = *line + (**line && strchr("-+ ", **line));
            if (**line != '+')
                append_stripped(before, text);
            if (**line != '-')
                g_string_append_printf(after, "%s\n", text);
            continue;
        }
        if ((before->len > 1 || after->len > 0) && !replace(result, before, after, error))
            return NULL;
        if (!*line)
            return g_strdup(result->str);
        g_string_truncate(before, 1);
        g_string_truncate(after, 0);
    }
}
