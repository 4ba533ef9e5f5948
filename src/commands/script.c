/* script.c - finds where each statement ends, without parsing it.
 * Brackets, quotes and comments are all it knows of C++. Lines are asked for only as they are
 * needed, so the same code serves a file and a person who types a kernel line by line. */
#include "commands/script.h"

#include "commands/paste.h"
#include "workspace/syntax.h"

#include <string.h>

struct Script {
    GString *text; /* tidied, and every line of it ended */
    gsize at;
    gsize counted; /* `line` is the line of this place */
    int line;
    ScriptMore more;
    gpointer data;
};

Script *script_new(const char *text, ScriptMore more, gpointer data) {
    Script *script = g_new(Script, 1);
    *script = (Script){.text = g_string_new(NULL), .line = 1, .more = more, .data = data};
    paste_append(script->text, text);
    return script;
}

void script_free(Script *script) {
    g_string_free(script->text, TRUE);
    g_free(script);
}

/* Valid only until the next has_more. */
static const char *here(const Script *script) {
    return script->text->str + script->at;
}

static gboolean has_more(Script *script) {
    gboolean may_ask = !*here(script) && script->more && script->at < SCRIPT_MOST_BYTES;
    g_autofree char *line = may_ask ? script->more(script->data) : NULL;
    if (line)
        paste_append(script->text, line);
    else if (may_ask)
        script->more = NULL;
    return *here(script) != '\0';
}

static void skip_to_line_end(Script *script) {
    script->at += strcspn(here(script), "\n");
}

static gboolean starts_with_word(const char *text, const char *const *words) {
    g_autofree char *word = g_strndup(text, name_length(text));
    return g_strv_contains(words, word);
}

#define STARTS_WITH(text, ...) starts_with_word(text, (const char *const[]){__VA_ARGS__, NULL})

static gboolean starts_cuda(const char *text) {
    if (*text == '#')
        return STARTS_WITH(text + 1, "define", "undef", "include", "pragma", "if", "ifdef",
                           "ifndef");
    if (STARTS_WITH(skip_blanks(text + name_length(text)), "__global__", "__device__") &&
        !STARTS_WITH(text, "help", "print"))
        return TRUE;
    return STARTS_WITH(text, "__shared__", "__global__", "__device__", "__host__", "__constant__",
                       "__managed__", "__forceinline__", "__noinline__", "__inline__",
                       "__launch_bounds__", "template", "struct", "class", "union", "enum",
                       "typedef", "namespace", "using", "static", "inline", "extern", "const",
                       "constexpr", "void");
}

/* Passes a C comment, if one starts here. */
static gboolean skip_comment(Script *script) {
    if (g_str_has_prefix(here(script), "//")) {
        skip_to_line_end(script);
        return TRUE;
    }
    if (!g_str_has_prefix(here(script), "/*"))
        return FALSE;
    for (script->at += 2; has_more(script) && !g_str_has_prefix(here(script), "*/");)
        script->at++;
    script->at += *here(script) ? 2 : 0;
    return TRUE;
}

/* The length of the quoted text that starts here, or 1 if its line does not close it. */
static gsize quoted_length(const char *text, gboolean escapes) {
    gsize length = 1;
    while (text[length] != *text && text[length] != '\n')
        length += escapes && text[length] == '\\' && text[length + 1] != '\n' ? 2 : 1;
    return text[length] == '\n' ? 1 : length + 1;
}

/* Passes a preprocessor line, and returns how it changes the depth of #if. */
static int skip_directive(Script *script) {
    const char *name = skip_blanks(here(script) + 1);
    int change = STARTS_WITH(name, "if", "ifdef", "ifndef") - STARTS_WITH(name, "endif");
    for (skip_to_line_end(script); here(script)[-1] == '\\'; skip_to_line_end(script)) {
        script->at++;
        if (!has_more(script))
            break;
    }
    return change;
}

/* A student who forgot a brace goes on with commands, and should hear of it. */
static gboolean is_plainly_a_command(const char *line) {
    const char *rest = skip_blanks(line + name_length(line));
    return STARTS_WITH(line, "launch", "alloc")
               ? name_length(rest) > 0
               : STARTS_WITH(line, "quit", "exit", "help") && *rest == '\n';
}

/* A function or a namespace ends with its brace; a type or a variable goes on to a semicolon.
 * Returns whether the definition came to its end. */
static gboolean skip_definition(Script *script) {
    int depth = 0, conditions = 0;
    gboolean begun = FALSE, needs_semicolon = FALSE, has_parameters = FALSE;
    while (has_more(script)) {
        const char *at = here(script);
        if (script->at > 0 && at[-1] == '\n' && is_plainly_a_command(at))
            return FALSE;
        if (skip_comment(script))
            continue;
        if (*at == '#') {
            conditions += skip_directive(script);
            if (!begun && conditions <= 0)
                return TRUE;
            continue;
        }
        if (depth == 0 && (*at == '=' || STARTS_WITH(at, "struct", "class", "union", "enum")))
            needs_semicolon = TRUE;
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (*at == '{' && depth == 1 && has_parameters)
            needs_semicolon = FALSE;
        if (!g_ascii_isspace(*at) && !STARTS_WITH(at, "const", "noexcept")) {
            has_parameters = *at == ')';
            begun = TRUE;
        }
        script->at += strchr("\"'", *at) ? quoted_length(at, TRUE) : MAX(name_length(at), 1);
        if (depth > 0 || !(*at == ';' || (*at == '}' && !needs_semicolon)))
            continue;
        if (conditions <= 0)
            return TRUE;
        begun = needs_semicolon = FALSE;
    }
    return FALSE;
}

/* A command goes on in the next line after a backslash, or after a comma inside brackets. */
static char *read_command(Script *script) {
    GString *command = g_string_new(NULL);
    for (int depth = 0; has_more(script);) {
        const char *at = here(script);
        gboolean after_space = command->len == 0 || g_ascii_isspace(at[-1]);
        if (after_space && (*at == '#' || g_str_has_prefix(at, "//"))) {
            skip_to_line_end(script);
            continue;
        }
        if (*at == ';')
            break;
        if (*at == '\n') {
            while (command->len > 0 && g_ascii_isspace(command->str[command->len - 1]))
                g_string_truncate(command, command->len - 1);
            char last = command->len > 0 ? command->str[command->len - 1] : '\0';
            gboolean opens_list = last == '{' && strchr(command->str, '=');
            if (last != '\\' && !(depth > 0 && (last == ',' || opens_list)))
                break;
            g_string_append_c(g_string_truncate(command, command->len - (last == '\\')), ' ');
            script->at++;
            continue;
        }
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        gsize length = *at == '"' || (*at == '\'' && after_space) ? quoted_length(at, FALSE) : 1;
        g_string_append_len(command, at, (gssize)length);
        script->at += length;
    }
    return g_strstrip(g_string_free(command, FALSE));
}

/* Comments directly above a kernel hold its defaults, so they belong to it. Returns where they, or
 * else the statement, begin. */
static gsize skip_to_statement(Script *script) {
    gsize start = script->at;
    gboolean in_comments = FALSE;
    while (in_comments ? has_more(script) : *here(script) != '\0') {
        const char *at = here(script);
        gboolean blank_line = *at == '\n' && (script->at == 0 || at[-1] == '\n');
        if (g_ascii_isspace(*at) || *at == ';') {
            script->at++;
            in_comments &= !blank_line;
        } else if (*at == '#' && !starts_cuda(at)) {
            skip_to_line_end(script);
            in_comments = FALSE;
        } else if (skip_comment(script)) {
            in_comments = TRUE;
        } else {
            break;
        }
        if (!in_comments)
            start = script->at;
    }
    return start;
}

gboolean script_next(Script *script, Statement *statement) {
    gsize start = skip_to_statement(script);
    if (!*here(script))
        return FALSE;
    for (; script->counted < script->at; script->counted++)
        script->line += script->text->str[script->counted] == '\n';
    *statement = (Statement){.line = script->line, .is_cuda = starts_cuda(here(script))};
    if (statement->is_cuda) {
        statement->unfinished = !skip_definition(script);
        statement->text = trimmed(script->text->str + start, here(script));
    } else {
        statement->text = read_command(script);
    }
    return TRUE;
}
