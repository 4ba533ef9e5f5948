/* options.h - a command's arguments: plain words, then key=value pairs.
 * Spaces around `=` and inside a value are allowed (`grid = (n + 255) / 256`), and quotes keep a
 * word together. */
#pragma once
#include "commands/command.h"

typedef struct {
    const Call *call;
    GPtrArray *words;         /* the plain words in order, without their quotes */
    GPtrArray *keys, *values; /* the pairs in order; a value is the text as typed */
} Options;

/* Refuses keys that the command's row does not list, with "did you mean", and more than `max_words`
 * plain words beyond those that it lists. A row that lists "*=" takes any key. */
Options *options_parse(const Call *call, int max_words, GError **error);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

const char *options_word(const Options *options, guint index); /* or NULL */
gboolean options_has_word(const Options *options, const char *word);
const char *options_text(const Options *options, const char *key); /* or NULL */
char *options_string(const Options *options, const char *key);     /* without quotes; or NULL */

/* Each of these leaves its result alone when the key is absent. Numbers are expressions. */
gboolean options_integer(const Options *options, const char *key, gint64 least, gint64 most,
                         gint64 *value, GError **error);
/* `3` or `1,2` or `1,2,3`. *count is how many were given. */
gboolean options_integers(const Options *options, const char *key, gint64 values[3], int *count,
                          GError **error);
/* on, off, yes, no, true, false, 1 or 0. */
gboolean options_switch(const Options *options, const char *key, gboolean *value, GError **error);

/* As it must be typed to be read as one word: in quotes, if it needs them. */
char *options_spell_word(const char *word);
