/* log.c - nvcc, NVRTC, gcc and clang each word a diagnostic differently, and nvcc quotes the line
 * after macros have changed it. So only the place and the message are kept, and the line is quoted
 * from the student's own text. That also keeps `#line` from showing a file that is off limits. */
#include "compile/log.h"

#include "base/error.h"
#include "compile/advice.h"
#include "compile/compile.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SHOWN = 10,
    MAX_LINE_BYTES = 400,
    MAX_RAW_LINES = 30,
};

/* file(line): severity #number: message, or file:line:column: severity: message */
#define DIAGNOSTIC                                                                                 \
    "^(\\S.*?)(?|\\((\\d+)\\):()|:(\\d+):(?:(\\d+):)?) (?:catastrophic |fatal )?"                  \
    "((?i)error|warning)(?: #\\S+)?: (.*)"
#define DETAIL "^ {10,}((argument types|function |detected during|instantiation of).*)"

static void add_once(GPtrArray *paths, const char *path) {
    if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_ptr_array_add(paths, g_strdup(path));
}

/* The path as it was spelt is kept: it shows a link that comes to lead elsewhere. */
static void add_header(const char *path, const Toolchain *toolchain, CacheInputs *inputs) {
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *absolute =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    g_autofree char *real = realpath(path, NULL);
    add_once(real && toolchain_owns_header(toolchain, real) ? inputs->other : inputs->own,
             absolute);
}

void log_take_headers(GString *log, const Toolchain *toolchain, CacheInputs *inputs) {
    g_auto(GStrv) lines = g_strsplit(log->str, "\n", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_string_truncate(log, 0);
    for (char **line = lines; *line; line++) {
        gsize depth = strspn(*line, ".");
        if (depth && (*line)[depth] == ' ') {
            char *path = *line + depth + 1;
            /* clang escapes the bytes that are not ASCII */
            g_autofree char *plain =
                toolchain->kind == TOOLCHAIN_CLANG ? g_strcompress(path) : g_strdup(path);
            if (g_hash_table_add(seen, path))
                add_header(plain, toolchain, inputs);
        } else if (**line && !g_str_has_prefix(*line, "Multiple include guards") &&
                   !g_file_test(*line, G_FILE_TEST_IS_REGULAR)) {
            g_string_append_printf(log, "%s\n", *line);
        }
    }
}

void log_add_rivals(CacheInputs *inputs, const Flags *flags, const char *source) {
    g_autofree char *beside = g_path_get_dirname(source);
    for (guint count = inputs->own->len, i = 0; i < count; i++) {
        g_autofree char *name = g_path_get_basename(inputs->own->pdata[i]);
        for (guint j = 0; j <= flags->source->len; j++) {
            const char *flag = j ? flags->source->pdata[j - 1] : NULL;
            if (flag && !g_str_has_prefix(flag, "-I"))
                continue;
            g_autofree char *rival = g_build_filename(flag ? flag + 2 : beside, name, NULL);
            if (!g_file_test(rival, G_FILE_TEST_EXISTS))
                add_once(inputs->other, rival);
        }
    }
}

gboolean path_is_within(const char *path, const char *folder) {
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *root = realpath(folder, NULL);
    return real && root && g_str_has_prefix(real, root) &&
           (real[strlen(root)] == '/' || g_str_equal(real, root));
}

gboolean log_refuse_outside(const char *source, const char *confine, GError **error) {
    if (g_file_test(confine, G_FILE_TEST_IS_REGULAR))
        return fail(error, CUTOR_ERROR_COMPILE,
                    "%s refers to a file outside itself\n"
                    "A single file may include only the headers of CUDA and the system.\n"
                    "For headers of your own, put everything in one folder and give that.",
                    source);
    return fail(error, CUTOR_ERROR_COMPILE,
                "%s refers to a file outside its own folder; only its own headers and those of "
                "CUDA and the system may be included",
                source);
}

gboolean log_check_confined(const CacheInputs *inputs, const char *confine, const char *source,
                            GError **error) {
    for (guint i = 0; confine && i < inputs->own->len; i++)
        if (!path_is_within(inputs->own->pdata[i], confine))
            return log_refuse_outside(source, confine, error);
    return TRUE;
}

static void append_clean(GString *out, const char *text) {
    gsize length = strcspn(text, "\n");
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)MIN(length, MAX_LINE_BYTES));
    for (const char *c = valid; *c; c = g_utf8_next_char(c))
        g_string_append_unichar(out,
                                g_unichar_iscntrl(g_utf8_get_char(c)) ? ' ' : g_utf8_get_char(c));
    g_string_append(out, length > MAX_LINE_BYTES ? "…\n" : "\n");
}

static char *source_line(const LogSources *sources, const char *file, int number) {
    g_autofree char *read = NULL;
    const char *text = sources->text;
    if (g_strcmp0(file, sources->path) != 0) {
        if (sources->confine && !path_is_within(file, sources->confine))
            return NULL;
        text = read = compile_read_source(file, NULL);
    }
    for (; text && number > 1; number--) {
        text = strchr(text, '\n');
        text += text != NULL;
    }
    return text ? g_strndup(text, strcspn(text, "\n")) : NULL;
}

/* nvcc marks the column under its own copy of the line, which is of use if macros left it alone. */
static int column_under_copy(const char *source, char **lines) {
    for (int i = 1; lines[i] && lines[i + 1] && lines[i][0] == ' '; i++) {
        gsize caret = strspn(lines[i + 1], " \t"), indent = strspn(lines[i], " \t");
        gsize own_indent = strspn(source, " \t");
        if (lines[i + 1][caret] == '^' && caret >= indent && caret < strlen(lines[i]))
            return strncmp(source + own_indent, lines[i] + indent, caret - indent + 1)
                       ? 0
                       : (int)(caret - indent + own_indent + 1);
    }
    return 0;
}

static void append_quote(GString *out, const char *source, int number, int column) {
    gsize indent = strspn(source, " \t");
    if (!source[indent])
        return;
    g_string_append_printf(out, "%5d │ ", number);
    append_clean(out, source + indent);
    if (column > (int)indent && column <= (int)MIN(strlen(source) + 1, MAX_LINE_BYTES))
        g_string_append_printf(out, "      │ %*s^\n",
                               (int)g_utf8_strlen(source + indent, column - 1 - (int)indent), "");
}

static void append_diagnostic(GString *out, const GMatchInfo *match, char **lines,
                              const LogSources *sources) {
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    int number = (int)g_ascii_strtoll(parts[2], NULL, 10);
    int column = (int)g_ascii_strtoll(parts[3], NULL, 10);
    g_autofree char *heading =
        g_strdup_printf("%s:%d: %s: %s", parts[1], number, parts[4], parts[5]);
    append_clean(out, heading);
    g_autofree char *source = source_line(sources, parts[1], number);
    if (source)
        append_quote(out, source, number, column ? column : column_under_copy(source, lines));
    for (int i = 1; lines[i] && lines[i][0] == ' ' && i < MAX_SHOWN; i++)
        if (g_regex_match_simple(DETAIL, lines[i], G_REGEX_RAW, 0))
            append_clean(g_string_append(out, "  "), lines[i] + strspn(lines[i], " "));
}

/* Returns how many different diagnostics of this severity there are. */
static guint append_diagnostics(GString *out, char **lines, gboolean errors,
                                const LogSources *sources) {
    g_autoptr(GRegex) pattern = g_regex_new(DIAGNOSTIC, G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **line = lines; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(pattern, *line, 0, &match))
            continue;
        g_autofree char *severity = g_match_info_fetch(match, 4);
        if ((g_ascii_tolower(*severity) == 'e') == errors && g_hash_table_add(seen, *line) &&
            g_hash_table_size(seen) <= MAX_SHOWN)
            append_diagnostic(out, match, line, sources);
    }
    guint count = g_hash_table_size(seen);
    if (count > MAX_SHOWN)
        g_string_append_printf(out, "and %u more\n", count - MAX_SHOWN);
    return count;
}

char *log_explain(const char *log, gboolean failed, const LogSources *sources) {
    GString *out = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    if (!append_diagnostics(out, lines, failed, sources) && failed)
        for (int i = 0; lines[i] && i < MAX_RAW_LINES; i++)
            if (*lines[i] && !(sources->confine && *lines[i] == ' ')) /* indented lines quote */
                append_clean(out, lines[i]);
    if (failed)
        advice_append(out, log, sources->toolchain);
    return g_strchomp(g_string_free(out, FALSE));
}
