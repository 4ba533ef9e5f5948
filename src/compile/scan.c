/* scan.c - a kernel is a declaration outside any function that has the word __global__, a name
 * before parentheses, and a body. One pass cuts the code into declarations, entering only
 * namespaces and extern "C" blocks. */
#include "compile/scan.h"

#include "compile/tokens.h"

#include <string.h>

typedef struct {
    const Token *code, *end; /* the tokens that are not comments or directives */
    GArray *comments;        /* of Token */
    guint next_comment;      /* those before it belong to earlier declarations */
    GPtrArray *namespaces;   /* those now open; "" for a block with no name */
    GPtrArray *kernels;
} Scan;

static int nesting(const Token *token) {
    if (token->kind != TOKEN_MARK)
        return 0;
    return !!strchr("([{", *token->text) - !!strchr(")]}", *token->text);
}

/* The bracket that closes `open`, or `end`. An angle bracket is closed only outside others. */
static const Token *closing(const Token *open, const Token *end) {
    int depth = 0, angles = 0;
    for (const Token *at = open; at < end; at++) {
        depth += nesting(at);
        if (depth == 0 && token_is(open, "<"))
            angles += token_is(at, "<") - token_is(at, ">");
        if (depth <= 0 && angles <= 0)
            return at;
    }
    return end;
}

/* The first `mark` that is outside all brackets, or `end`. */
static const Token *find_outside(const Token *at, const Token *end, const char *mark) {
    for (; at < end && !token_is(at, mark); at++)
        if (nesting(at) > 0 || token_is(at, "<"))
            at = MIN(closing(at, end), end - 1);
    return at;
}

/* The tokens as they were written, with single spaces, leaving out `omitted`. */
static char *spell(const Token *first, const Token *end, const Token *omitted) {
    GString *text = g_string_new(NULL);
    for (const Token *at = first; at < end; at++) {
        if (at == omitted)
            continue;
        gboolean apart = at > first && (at[-1].text + at[-1].length < at->text ||
                                        (token_is(at, "*") && at[-1].kind == TOKEN_WORD));
        if (apart && text->len)
            g_string_append_c(text, ' ');
        g_string_append_len(text, at->text, (gssize)at->length);
    }
    return g_string_free(text, FALSE);
}

static gboolean is_among(const Token *token, const char *const *words) {
    while (*words && !token_is(token, *words))
        words++;
    return *words != NULL;
}

/* The declared name: the last word, if a type stands before it. */
static const Token *parameter_name(const Token *first, const Token *end) {
    static const char *const qualifiers[] = {
        "const", "volatile", "__restrict__", "__restrict", "__grid_constant__", "struct", NULL};
    static const char *const types[] = {"int",    "long",     "short",  "char", "float",
                                        "double", "unsigned", "signed", NULL};
    const Token *name = NULL;
    gboolean typed = FALSE;
    for (const Token *at = first; at < end && !token_is(at, "[") && !token_is(at, ")"); at++) {
        if (token_is(at, "<"))
            at = closing(at, end);
        else if (at->kind == TOKEN_WORD && !is_among(at, qualifiers)) {
            name = typed && !is_among(at, types) && !token_is(at - 1, ":") ? at : NULL;
            typed = TRUE;
        }
    }
    return name;
}

static void parameter_clear(gpointer data) {
    ScanParameter *parameter = data;
    g_free(parameter->type);
    g_free(parameter->name);
    g_free(parameter->fallback);
}

static GArray *parameters_between(const Token *first, const Token *end) {
    GArray *parameters = g_array_new(FALSE, FALSE, sizeof(ScanParameter));
    g_array_set_clear_func(parameters, parameter_clear);
    while (first < end && !(token_is(first, "void") && first + 1 == end)) {
        const Token *comma = find_outside(first, end, ",");
        const Token *equals = find_outside(first, comma, "=");
        const Token *name = parameter_name(first, equals);
        ScanParameter parameter = {
            .type = token_is(first, "class") ? g_strdup("typename") : spell(first, equals, name),
            .name = name ? spell(name, name + 1, NULL) : g_strdup(""),
            .fallback = equals < comma ? spell(equals + 1, comma, NULL) : NULL};
        g_array_append_val(parameters, parameter);
        if (comma == end)
            break;
        first = comma + 1;
    }
    return parameters;
}

static void add_comment_lines(GArray *comments, const Token *token) {
    gboolean is_block = token->text[1] == '*';
    gsize markers = is_block && !token->unfinished ? 4 : 2;
    g_autofree char *body = g_strndup(token->text + 2, token->length - markers);
    g_auto(GStrv) lines = g_strsplit(body, "\n", -1);
    for (int i = 0; lines[i]; i++) {
        char *text = g_strchug(lines[i]);
        text += strspn(text, is_block ? "*" : "/");
        ScanComment comment = {g_strdup(g_strstrip(text)), token->line + i};
        g_array_append_val(comments, comment);
    }
}

static void comment_clear(gpointer comment) {
    g_free(((ScanComment *)comment)->text);
}

static void take_comments(Scan *scan, ScanKernel *kernel, const Token *first) {
    const Token *all = (const Token *)scan->comments->data;
    guint count = scan->comments->len, i = scan->next_comment;
    while (i < count && all[i].text < first->text)
        i++;
    int earlier_code = first > scan->code ? first[-1].last_line : 0;
    kernel->comment_line = kernel->first_line;
    while (i > scan->next_comment && all[i - 1].last_line >= kernel->comment_line - 1 &&
           all[i - 1].line > earlier_code)
        kernel->comment_line = all[--i].line;
    kernel->comments = g_array_new(FALSE, FALSE, sizeof(ScanComment));
    g_array_set_clear_func(kernel->comments, comment_clear);
    for (; i < count && all[i].line <= kernel->last_line; i++)
        add_comment_lines(kernel->comments, &all[i]);
    scan->next_comment = i;
}

static char *qualify(const Scan *scan, const char *name) {
    GString *qualified = g_string_new(NULL);
    for (guint i = 0; i < scan->namespaces->len; i++)
        if (*(char *)scan->namespaces->pdata[i])
            g_string_append_printf(qualified, "%s::", (char *)scan->namespaces->pdata[i]);
    return g_string_free(g_string_append(qualified, name), FALSE);
}

/* The declaration from `first` has the body from `body` to `last`. */
static void add_if_kernel(Scan *scan, const Token *first, const Token *body, const Token *last) {
    const Token *templates = NULL, *open = NULL;
    gboolean is_global = FALSE;
    for (const Token *at = first; at < body; at++) {
        is_global |= token_is(at, "__global__");
        if (token_is(at, "template") && token_is(at + 1, "<")) {
            templates = at + 1;
            at = closing(templates, body);
        } else if (token_is(at, "(")) {
            if (is_global && !g_str_has_prefix(at[-1].text, "__attribute__"))
                open = at;
            at = closing(at, body);
        }
    }
    if (!open || open[-1].kind != TOKEN_WORD) /* also a specialisation, name<int>(...) */
        return;
    ScanKernel *kernel = g_new0(ScanKernel, 1);
    kernel->name = spell(open - 1, open, NULL);
    kernel->qualified = qualify(scan, kernel->name);
    kernel->templates = templates ? parameters_between(templates + 1, closing(templates, body))
                                  : parameters_between(body, body);
    kernel->parameters = parameters_between(open + 1, closing(open, body));
    kernel->first_line = first->line;
    kernel->last_line = last->line;
    take_comments(scan, kernel, first);
    g_ptr_array_add(scan->kernels, kernel);
}

/* The name of the namespace or extern block that these tokens open, or NULL. */
static char *block_name(const Token *first, const Token *brace) {
    first += token_is(first, "inline");
    if (token_is(first, "namespace"))
        return spell(first + 1, brace, NULL);
    return token_is(first, "extern") && first + 2 == brace ? g_strdup("") : NULL;
}

static void scan_declarations(Scan *scan) {
    const Token *first = scan->code;
    for (const Token *at = first; at < scan->end; at++) {
        if (token_is(at, "(")) {
            at = MIN(closing(at, scan->end), scan->end - 1);
        } else if (token_is(at, "{")) {
            char *name = block_name(first, at);
            const Token *last = name ? at : MIN(closing(at, scan->end), scan->end - 1);
            if (name)
                g_ptr_array_add(scan->namespaces, name);
            else
                add_if_kernel(scan, first, at, last);
            at = last;
            first = at + 1;
        } else if (token_is(at, ";") || token_is(at, "}")) {
            if (token_is(at, "}") && scan->namespaces->len)
                g_ptr_array_remove_index(scan->namespaces, scan->namespaces->len - 1);
            first = at + 1;
        }
    }
}

static void kernel_free(gpointer data) {
    ScanKernel *kernel = data;
    g_free(kernel->name);
    g_free(kernel->qualified);
    g_array_unref(kernel->templates);
    g_array_unref(kernel->parameters);
    g_array_unref(kernel->comments);
    g_free(kernel);
}

GPtrArray *scan_kernels(const char *text) {
    g_autoptr(GArray) tokens = tokens_of(text);
    g_autoptr(GArray) code = g_array_sized_new(FALSE, FALSE, sizeof(Token), tokens->len + 1);
    g_autoptr(GArray) comments = g_array_new(FALSE, FALSE, sizeof(Token));
    for (guint i = 0; i < tokens->len; i++) {
        const Token *token = &g_array_index(tokens, Token, i);
        if (token->kind != TOKEN_DIRECTIVE)
            g_array_append_vals(token->kind == TOKEN_COMMENT ? comments : code, token, 1);
    }
    g_autoptr(GPtrArray) namespaces = g_ptr_array_new_with_free_func(g_free);
    Scan scan = {.code = (const Token *)code->data,
                 .end = (const Token *)code->data + code->len,
                 .comments = comments,
                 .namespaces = namespaces,
                 .kernels = g_ptr_array_new_with_free_func(kernel_free)};
    scan_declarations(&scan);
    return scan.kernels;
}
