/* words.h - numbers and names as messages spell them. */
#pragma once
#include <glib.h>

/* A short string returned by value, so that several can stand in one printf. */
typedef struct {
    char text[48];
} Word;

Word word_printf(const char *format, ...) G_GNUC_PRINTF(1, 2); /* cut if it does not fit */
Word word_count(gint64 number);

/* 1048576 as "1,048,576". The text lives until the end of the full expression. */
#define COUNT(number) (word_count((gint64)(number)).text)

/* The "s" of "2 blocks". */
#define PLURAL(number) ((number) == 1 ? "" : "s")

/* The name that `typed` is most likely a slip for, or NULL. `names` ends with NULL. */
const char *word_nearest(const char *typed, const char *const *names);
