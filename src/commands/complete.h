/* complete.h - what Tab offers, worked out from the command table. */
#pragma once
#include "commands/command.h"

/* The characters that end the word before the one being completed. */
#define COMPLETE_BREAKS " \t\n\"'=(),;[]<>+*%&|!?:"

/* The words that start with `word` and may follow `before`, which is the line up to it. *files says
 * whether file names may too. */
GPtrArray *complete_line(Workspace *workspace, const char *before, const char *word,
                         gboolean *files);

/* While a command has a prompt of its own, `inner` gives the words in place of the table. */
typedef void (*InnerCompleter)(gpointer data, const char *before, GPtrArray *words);
void complete_inside(InnerCompleter inner, gpointer data); /* NULL ends that */
