/* paste.c - a prompt is dropped only at the start of a line, and a typeset sign replaced only
 * outside quotes: between them it is part of a name or a message. */
#include "commands/paste.h"

#include "workspace/syntax.h"

#include <string.h>

typedef struct {
    const char *typeset, *plain;
} Sign;

static const Sign signs[] = {
    {"“", "\""}, {"”", "\""},     {"„", "\""},     {"‘", "'"},     {"’", "'"},     {"–", "-"},
    {"−", "-"},  {"—", "--"},     {"×", "*"},      {"≤", "<="},    {"≥", ">="},    {"≠", "!="},
    {"≈", "~="}, {"\u00A0", " "}, {"\u202F", " "}, {"\u200B", ""}, {"\uFEFF", ""},
};

typedef enum {
    UNQUOTED,
    IN_STRAIGHT_QUOTES,
    IN_CURLY_QUOTES,
} Quoting;

static const char *skip_prompt(const char *line) {
    static const char *const prompts[] = {"cutor>", "...>", "answer>", "(debug)",
                                          "▸",      ">>> ", "> ",      "$ "};
    if (g_str_has_prefix(line, "\uFEFF"))
        line += strlen("\uFEFF");
    for (gsize i = 0; i < G_N_ELEMENTS(prompts); i++) {
        /* In an indented line of CUDA, `>` is an operator. */
        const char *start = strchr(prompts[i], ' ') ? line : skip_blanks(line);
        if (g_str_has_prefix(start, prompts[i]))
            return start + strlen(prompts[i]) + (start[strlen(prompts[i])] == ' ');
    }
    return line;
}

static const Sign *sign_at(const char *text) {
    for (gsize i = 0; *text & 0x80 && i < G_N_ELEMENTS(signs); i++)
        if (g_str_has_prefix(text, signs[i].typeset))
            return &signs[i];
    return NULL;
}

/* Returns the start of the next line. */
static const char *append_line(GString *plain, const char *at) {
    Quoting quoting = UNQUOTED;
    while (*at && *at != '\n' && *at != '\r') {
        const Sign *sign = sign_at(at);
        gboolean is_curly_quote = sign && *sign->plain == '"';
        if (sign && (quoting == UNQUOTED || (is_curly_quote && quoting == IN_CURLY_QUOTES))) {
            if (is_curly_quote)
                quoting = quoting == UNQUOTED ? IN_CURLY_QUOTES : UNQUOTED;
            g_string_append(plain, sign->plain);
            at += strlen(sign->typeset);
        } else {
            if (*at == '"')
                quoting = quoting == UNQUOTED ? IN_STRAIGHT_QUOTES : UNQUOTED;
            g_string_append_c(plain, *at++);
        }
    }
    g_string_append_c(plain, '\n');
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : *at != '\0');
}

void paste_append(GString *plain, const char *text) {
    do
        text = append_line(plain, skip_prompt(text));
    while (*text);
}
