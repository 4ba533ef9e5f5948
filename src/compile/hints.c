/* hints.c - NVRTC, unlike nvcc, says nothing of a __shared__ variable declared in a function, and
 * PTX gives only its size. It does describe an unused pointer to it, which costs no code, and
 * src/ptx takes that pointer for the variable. */
#include "compile/hints.h"

#include "compile/tokens.h"

#include <string.h>

static gboolean is_one_of(const Token *token, const char *marks) {
    return token->kind == TOKEN_MARK && strchr(marks, *token->text);
}

/* Appends a hint for each name declared from `token` on, and returns the closing semicolon. */
static const Token *hint_names(const Token *token, const Token *end, GString *hints) {
    int brackets = 0, angles = 0;
    for (; token + 1 < end && !is_one_of(token, ";"); token++) {
        brackets += is_one_of(token, "([{") - is_one_of(token, ")]}");
        angles += brackets == 0 ? is_one_of(token, "<") - is_one_of(token, ">") : 0;
        if (brackets == 0 && angles == 0 && token->kind == TOKEN_WORD &&
            is_one_of(token + 1, "[,;"))
            g_string_append_printf(
                hints, " __attribute__((unused)) decltype(%.*s) *__type_of_%.*s;",
                (int)token->length, token->text, (int)token->length, token->text);
    }
    return token;
}

char *hints_add(const char *text) {
    g_autoptr(GArray) tokens = tokens_of(text);
    const Token *end = (const Token *)tokens->data + tokens->len;
    GString *hinted = g_string_new(NULL);
    const char *copied = text;
    int depth = 0; /* of braces, within a function */
    gboolean after_parameters = FALSE, is_extern = FALSE;
    for (guint i = 0; i < tokens->len; i++) {
        const Token *token = &g_array_index(tokens, Token, i);
        if (depth > 0 && !is_extern && token_is(token, "__shared__")) {
            g_autoptr(GString) hints = g_string_new(NULL);
            const Token *last = hint_names(token, end, hints);
            g_string_append_len(hinted, copied, last->text + last->length - copied);
            g_string_append(hinted, hints->str);
            copied = last->text + last->length;
            i += last - token;
            continue;
        }
        if (depth > 0 || after_parameters)
            depth += is_one_of(token, "{") - (depth > 0 && is_one_of(token, "}"));
        gboolean ends = is_one_of(token, ";{}");
        after_parameters = !ends && (after_parameters || is_one_of(token, ")"));
        is_extern = !ends && (is_extern || token_is(token, "extern"));
    }
    return g_string_free(g_string_append(hinted, copied), FALSE);
}
