/* tokens.c - just enough of C++'s lexical rules that a brace or keyword inside a comment, a
 * string or #if 0 is not taken for code. Any text gives some tokens; none is an error. */
#include "compile/tokens.h"

#include <string.h>

static gboolean is_word_character(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (c & 0x80);
}

/* The newline that ends this line and those that backslashes join to it. */
static const char *line_end(const char *at) {
    for (; *at && *at != '\n'; at++)
        if (at[0] == '\\' && at[1] == '\n')
            at++;
    return at;
}

static const char *past(const char *at, const char *closing, gboolean *unfinished) {
    const char *found = strstr(at, closing);
    *unfinished = !found;
    return found ? found + strlen(closing) : at + strlen(at);
}

static const char *quoted_end(const char *at) {
    char quote = *at++;
    for (; *at && *at != quote && *at != '\n'; at++)
        if (at[0] == '\\' && at[1])
            at++;
    return at + (*at == quote);
}

/* R"tag( ... )tag" */
static const char *raw_string_end(const char *quote, gboolean *unfinished) {
    gsize tag = strcspn(quote + 1, "(\n");
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)tag, quote + 1);
    return past(quote + 1 + tag, closing, unfinished);
}

static const char *word_end(const char *at) {
    gboolean is_number = g_ascii_isdigit(*at);
    while (is_word_character(*at) || (is_number && *at == '\'' && g_ascii_isxdigit(at[1])))
        at++;
    return at;
}

/* The word after the # of a directive at `line`, or the line's end if it is no directive. */
static const char *directive_name(const char *line) {
    line += strspn(line, " \t");
    return *line == '#' ? line + 1 + strspn(line + 1, " \t") : line + strcspn(line, "\n");
}

static gboolean is_if_zero(const char *name) {
    if (!g_str_has_prefix(name, "if "))
        return FALSE;
    const char *condition = name + 2 + strspn(name + 2, " ");
    return condition[0] == '0' && strchr("\n/", condition[1 + strspn(condition + 1, " \t")]);
}

/* The end of the #else, #elif or #endif line that closes the #if 0 whose line ends at `at`. */
static const char *skipped_end(const char *at, gboolean *unfinished) {
    for (int depth = 1; *at; at = line_end(at + 1)) {
        const char *name = directive_name(at + 1);
        depth += g_str_has_prefix(name, "if") - g_str_has_prefix(name, "endif");
        if (depth == 0 || (depth == 1 && g_str_has_prefix(name, "el")))
            return line_end(at + 1);
    }
    *unfinished = TRUE;
    return at;
}

static const char *directive_end(const char *start, gboolean *unfinished) {
    if (is_if_zero(directive_name(start)))
        return skipped_end(line_end(start), unfinished);
    const char *at = start;
    while (*at && *at != '\n' && !g_str_has_prefix(at, "//")) {
        if (at[0] == '/' && at[1] == '*')
            at = past(at + 2, "*/", unfinished);
        else if (at[0] == '"')
            at = quoted_end(at);
        else
            at += at[0] == '\\' && at[1] == '\n' ? 2 : 1;
    }
    *unfinished |= !*at && (at[-1] == '\\' || at[-1] == '\n');
    return at;
}

/* Sets the kind of the token that starts at token->text, and returns its end. */
static const char *classify(Token *token) {
    const char *at = token->text;
    if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
        token->kind = TOKEN_COMMENT;
        return at[1] == '/' ? line_end(at) : past(at + 2, "*/", &token->unfinished);
    }
    if (*at == '#') {
        token->kind = TOKEN_DIRECTIVE;
        return directive_end(at, &token->unfinished);
    }
    if (*at == '"' || *at == '\'' || (at[0] == 'R' && at[1] == '"')) {
        token->kind = TOKEN_LITERAL;
        return *at == 'R' ? raw_string_end(at + 1, &token->unfinished) : quoted_end(at);
    }
    token->kind = is_word_character(*at) ? TOKEN_WORD : TOKEN_MARK;
    return token->kind == TOKEN_WORD ? word_end(at) : at + 1;
}

GArray *tokens_of(const char *text) {
    GArray *tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    int line = 1;
    for (const char *at = text; *at;) {
        if (g_ascii_isspace(*at)) {
            line += *at++ == '\n';
            continue;
        }
        Token token = {.text = at, .line = line};
        for (const char *end = classify(&token); at < end; at++)
            line += *at == '\n';
        token.length = at - token.text;
        token.last_line = line;
        g_array_append_val(tokens, token);
    }
    return tokens;
}

gboolean token_is(const Token *token, const char *spelling) {
    return token->length == strlen(spelling) && !memcmp(token->text, spelling, token->length);
}
