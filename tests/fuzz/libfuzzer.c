/* libfuzzer.c - libFuzzer's entry point. One program holds every target; FUZZ_TARGET picks one. */
#include "targets.h"

int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size) {
    const char *name = g_getenv("FUZZ_TARGET");
    if (!name || !fuzz_run(name, bytes, size))
        g_error("set FUZZ_TARGET to one of the names in tests/fuzz/targets.h");
    return 0;
}

size_t LLVMFuzzerMutate(guint8 *bytes, size_t size, size_t most);

typedef struct {
    size_t start, end;
} Piece;

/* The run of characters around a random one that has none of `stops`. */
static Piece pick(const GString *text, const char *stops, GRand *random) {
    size_t start = g_rand_int_range(random, 0, (gint32)text->len), end = start;
    while (start > 0 && !strchr(stops, text->str[start - 1]))
        start--;
    while (end < text->len && !strchr(stops, text->str[end]))
        end++;
    return (Piece){start, end};
}

static void replace(GString *text, Piece piece, const char *with) {
    g_string_erase(text, (gssize)piece.start, (gssize)(piece.end - piece.start));
    g_string_insert(text, (gssize)piece.start, with);
}

/* Puts a line, a word or a part of one in the place of another, or an extreme number for a number.
 */
static void mutate_words(GString *text, GRand *random) {
    static const char *const stops[] = {"\n", " \t\n,;[]{}()+=", " \t\n,;[]{}()+=."};
    static const char *const numbers[] = {"0",
                                          "1",
                                          "-1",
                                          "2",
                                          "3",
                                          "7",
                                          "31",
                                          "32",
                                          "33",
                                          "64",
                                          "128",
                                          "255",
                                          "1024",
                                          "65536",
                                          "2147483647",
                                          "4294967295",
                                          "9223372036854775807"};
    const char *kind = stops[g_rand_int_range(random, 0, G_N_ELEMENTS(stops))];
    Piece old = pick(text, kind, random), new = pick(text, kind, random);
    for (int tries = g_rand_int_range(random, 0, 40);
         tries > 0 && text->str[new.start] != text->str[old.start]; tries--)
        new = pick(text, kind, random);
    g_autofree char *copy = g_strndup(text->str + new.start, new.end - new.start);
    gboolean is_number = g_ascii_isdigit(text->str[old.start]) && g_rand_boolean(random);
    replace(text, old,
            is_number ? numbers[g_rand_int_range(random, 0, G_N_ELEMENTS(numbers))] : copy);
}

/* Nearly every change of a byte is a syntax error, which never reaches the code behind a parser. */
size_t LLVMFuzzerCustomMutator(guint8 *bytes, size_t size, size_t most, unsigned seed) {
    if (size == 0 || seed % 3 == 0)
        return LLVMFuzzerMutate(bytes, size, most);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new_len((const char *)bytes, (gssize)size);
    mutate_words(text, random);
    size = MIN(text->len, most);
    memcpy(bytes, text->str, size);
    return size;
}
