/* script.h - text cut into statements: commands, and definitions in CUDA.
 * A command ends at a semicolon or with its line, a definition where C++ says it does. What a paste
 * or another system brings along (prompts, curly quotes, CRLF, a BOM) is gone from both. */
#pragma once
#include <glib.h>

enum {
    SCRIPT_MOST_BYTES = 16 << 20, /* of one statement */
};

typedef struct Script Script;

/* Gives a further line when the text ends inside a statement, to g_free; NULL if there is none. */
typedef char *(*ScriptMore)(gpointer data);

typedef struct {
    char *text;
    int line; /* where it starts, from 1 */
    gboolean is_cuda;
    gboolean unfinished; /* the input ended, or a command began, inside the definition */
} Statement;

Script *script_new(const char *text, ScriptMore more, gpointer data);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

/* FALSE at the end. The caller frees statement->text. */
gboolean script_next(Script *script, Statement *statement);
