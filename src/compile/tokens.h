/* tokens.h - C++ text cut into tokens, without preprocessing it. */
#pragma once
#include <glib.h>

typedef enum {
    TOKEN_WORD,    /* an identifier, keyword or number */
    TOKEN_LITERAL, /* a string or character */
    TOKEN_MARK,    /* one character of punctuation */
    TOKEN_COMMENT,
    TOKEN_DIRECTIVE, /* a whole preprocessor line; for #if 0, all that it leaves out */
} TokenKind;

typedef struct {
    TokenKind kind;
    const char *text; /* points into the source */
    gsize length;
    int line, last_line;
    gboolean unfinished; /* a comment or continued line that the text ends in */
} Token;

/* An array of Token. */
GArray *tokens_of(const char *text);

gboolean token_is(const Token *token, const char *spelling);
