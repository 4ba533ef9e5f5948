#include "base/words.h"

#include <string.h>

enum {
    LONGEST_NAME = 64
};

Word word_printf(const char *format, ...) {
    Word word;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(word.text, sizeof word.text, format, arguments);
    va_end(arguments);
    return word;
}

Word word_count(gint64 number) {
    char digits[24];
    int length = g_snprintf(digits, sizeof digits, "%" G_GINT64_FORMAT, number);
    Word word = {{0}};
    char *out = word.text;
    for (int i = 0; i < length; i++) {
        if (i > (number < 0) && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return word;
}

/* Edits that turn a into b, ignoring case; swapping two neighbours counts as one. */
static int slips_between(const char *a, int a_length, const char *b, int b_length) {
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int differs = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            cost[i][j] = MIN(cost[i - 1][j - 1] + differs, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[a_length][b_length];
}

const char *word_nearest(const char *typed, const char *const *names) {
    int length = (int)strnlen(typed, LONGEST_NAME);
    int fewest = (length + 1) / 3 + 1;
    const char *nearest = NULL;
    for (; *names; names++) {
        int slips = slips_between(typed, length, *names, (int)strnlen(*names, LONGEST_NAME));
        if (length >= 3 && g_str_has_prefix(*names, typed))
            slips = MIN(slips, 1);
        if (slips < fewest) {
            fewest = slips;
            nearest = *names;
        }
    }
    return nearest;
}
