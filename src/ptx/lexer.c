/* lexer.c - PTX text to tokens, and the small steps that every grammar rule is made of. */
#include "base/error.h"
#include "ptx/parser.h"

#include <string.h>

static guint name_hash(gconstpointer key) {
    const Name *name = key;
    guint64 hash = name->length, chunk;
    gsize i = 0;
    for (; i + 8 <= name->length; i += 8) {
        memcpy(&chunk, name->text + i, 8);
        hash = (hash ^ chunk) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    for (; i < name->length; i++)
        hash = hash * 131 + (guchar)name->text[i];
    return hash ^ hash >> 32;
}

static gboolean name_equal(gconstpointer a, gconstpointer b) {
    const Name *one = a, *other = b;
    return one->length == other->length && memcmp(one->text, other->text, one->length) == 0;
}

Name *ptx_find_name(Parser *parser, const char *text, gsize length) {
    return g_hash_table_lookup(parser->names, &(Name){.text = text, .length = length});
}

Name *ptx_intern(Parser *parser, const char *text, gsize length) {
    Name *name = ptx_find_name(parser, text, length);
    if (!name) {
        name = ARENA_NEW(parser->arena, Name);
        name->text = arena_text(parser->arena, text, length);
        name->length = length;
        g_hash_table_add(parser->names, name);
    }
    return name;
}

void ptx_parse_error(Parser *parser, const char *at, const char *format, ...) {
    parser->token.kind = TOKEN_END;
    if (parser->error)
        return;
    int line = 1;
    for (const char *each = parser->module->text; each < at; each++)
        line += *each == '\n';
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail(&parser->error, CUTOR_ERROR_INPUT, "line %d of the PTX: %s", line, message);
}

void ptx_unexpected(Parser *parser, const char *wanted) {
    const Token *token = &parser->token;
    g_autofree char *text = g_strndup(token->start, MIN(token->end - token->start, 40));
    g_autofree char *shown = g_strescape(text, "\"");
    if (token->kind == TOKEN_END)
        ptx_parse_error(parser, token->start, "expected %s, but the text ends", wanted);
    else
        ptx_parse_error(parser, token->start, "expected %s, not '%s'", wanted, shown);
}

const char *ptx_skip_space(const char *at) {
    for (;;) {
        while (g_ascii_isspace(*at))
            at++;
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            return at;
        const char *close = at[1] == '/' ? "\n" : "*/";
        const char *end = strstr(at + 2, close);
        at = end ? end + strlen(close) : at + strlen(at);
    }
}

static gboolean is_word_character(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

static const char *skip_word(const char *at) {
    while (is_word_character(*at))
        at++;
    return at;
}

/* A dotted part may go on after two colons: .shared::cta, .L1::evict_last. */
static const char *skip_dotted_part(const char *at) {
    at = skip_word(at + 1);
    while (at[0] == ':' && at[1] == ':' && is_word_character(at[2]))
        at = skip_word(at + 2);
    return at;
}

static const char *scan_number(Token *token, const char *at) {
    char *end;
    char mark = at[0] == '0' ? g_ascii_tolower(at[1]) : 0;
    token->kind = mark == 'f' ? TOKEN_F32 : mark == 'd' ? TOKEN_F64 : TOKEN_INTEGER;
    if (mark == 'f' || mark == 'd' || mark == 'x' || mark == 'b') {
        gboolean has_digits = g_ascii_isxdigit(at[2]);
        token->value = has_digits ? g_ascii_strtoull(at + 2, &end, mark == 'b' ? 2 : 16) : 0;
        return has_digits ? end + (*end == 'U') : at + 1;
    }
    const char *after = at;
    for (token->value = 0; g_ascii_isdigit(*after); after++)
        token->value = token->value * (at[0] == '0' ? 8 : 10) + (*after - '0');
    if (*after != '.' && g_ascii_tolower(*after) != 'e')
        return after + (*after == 'U');
    double real = g_ascii_strtod(at, &end);
    memcpy(&token->value, &real, sizeof real);
    token->kind = TOKEN_F64;
    return end;
}

static const char *scan_string(const char *at) {
    for (at++; *at && *at != '"' && *at != '\n'; at++)
        if (at[0] == '\\' && at[1])
            at++;
    return *at == '"' ? at + 1 : NULL;
}

void ptx_lexer_resume(Parser *parser, const char *at) {
    if (parser->error)
        return;
    Token *token = &parser->token;
    token->start = at = ptx_skip_space(at);
    token->name = NULL;
    if (g_ascii_isdigit(*at)) {
        token->end = scan_number(token, at);
    } else if (is_word_character(*at) || *at == '%') {
        token->kind = TOKEN_WORD;
        token->end = skip_word(at + 1);
        while (token->end[0] == '.' && is_word_character(token->end[1]))
            token->end = skip_dotted_part(token->end);
    } else if (*at == '.' && is_word_character(at[1])) {
        token->kind = TOKEN_DIRECTIVE;
        token->end = skip_dotted_part(at);
    } else if (*at == '"' && scan_string(at)) {
        token->kind = TOKEN_STRING;
        token->end = scan_string(at);
    } else {
        token->kind = (guchar)*at;
        token->end = at + (*at != '\0');
    }
    if (token->kind == TOKEN_WORD || token->kind == TOKEN_DIRECTIVE)
        token->name = ptx_intern(parser, at, token->end - at);
}

void ptx_lexer_start(Parser *parser) {
    parser->names = g_hash_table_new(name_hash, name_equal);
    const char *text = parser->module->text;
    ptx_lexer_resume(parser, g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text);
}

void ptx_advance(Parser *parser) {
    parser->previous_end = parser->token.end;
    ptx_lexer_resume(parser, parser->token.end);
}

gboolean ptx_accept(Parser *parser, int kind) {
    if (parser->token.kind != kind)
        return FALSE;
    ptx_advance(parser);
    return TRUE;
}

gboolean ptx_at_directive(const Parser *parser, const char *directive) {
    return parser->token.kind == TOKEN_DIRECTIVE &&
           g_str_equal(parser->token.name->text, directive);
}

gboolean ptx_accept_directive(Parser *parser, const char *directive) {
    return ptx_at_directive(parser, directive) && ptx_accept(parser, TOKEN_DIRECTIVE);
}

void ptx_expect(Parser *parser, int kind) {
    if (!ptx_accept(parser, kind))
        ptx_unexpected(parser, (char[]){'\'', kind, '\'', '\0'});
}

Name *ptx_expect_word(Parser *parser) {
    Name *name = parser->token.name;
    if (ptx_accept(parser, TOKEN_WORD))
        return name;
    ptx_unexpected(parser, "a name");
    return ptx_intern(parser, "", 0);
}

guint64 ptx_expect_integer(Parser *parser) {
    guint64 value = parser->token.value;
    if (ptx_accept(parser, TOKEN_INTEGER))
        return value;
    ptx_unexpected(parser, "a whole number");
    return 0;
}

gboolean ptx_before(Parser *parser, int close) {
    if (parser->token.kind == TOKEN_END)
        ptx_expect(parser, close);
    return parser->token.kind != TOKEN_END && !ptx_accept(parser, close);
}

void ptx_skip_past(Parser *parser, int kind) {
    while (ptx_before(parser, kind))
        ptx_advance(parser);
}

gboolean ptx_nest(Parser *parser) {
    if (parser->nesting < PTX_NESTING_LIMIT) {
        parser->nesting++;
        return TRUE;
    }
    ptx_parse_error(parser, parser->token.start, "brackets nest more than %d deep",
                    PTX_NESTING_LIMIT);
    return FALSE;
}
