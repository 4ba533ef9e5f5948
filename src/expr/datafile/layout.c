/* layout.c - where in a text the numbers lie.
 * The separator is the one under which a line is all numbers. Lines of words above the first such
 * line are titles and headings, unless they could be a row with a slip in it. A first column that
 * has no heading and counts the rows, as pandas and R write it, is no part of the data. */
#include "expr/datafile/table.h"

enum {
    MOST_TITLE_LINES = 1000,
    MOST_STRAY_BYTES = 5, /* beside the digits of a mistyped value: "12 kg", "$1.50" */
};

#define SEPARATORS ";\t|, " /* in order of trial: a comma may be part of a number */

static gboolean looks_like_value(Text word) {
    static const char *const missing[] = {"na", "n/a", "#n/a", "null", "none", "-", "?"};
    size_t length = word.end - word.start, digits = 0;
    for (size_t k = 0; k < G_N_ELEMENTS(missing); k++)
        if (length == strlen(missing[k]) &&
            g_ascii_strncasecmp(word.start, missing[k], length) == 0)
            return TRUE;
    for (size_t k = 0; k < length; k++)
        digits += g_ascii_isdigit(word.start[k]);
    gboolean foreign_digit =
        *word.start & 0x80 &&
        g_unichar_isdigit(g_utf8_get_char_validated(word.start, (gssize)length));
    return foreign_digit || (*word.start == '#' && length > 1) ||
           (digits > 0 && !g_ascii_isalpha(*word.start) && length <= digits + MOST_STRAY_BYTES);
}

static Census take_census(Text line, char separator) {
    Census census = {0};
    for (Text cell; line_next_cell(&line, separator, &cell); census.cells++)
        if (text_is_empty(cell)) {
            census.indent += census.numbers + census.words == 0;
        } else if (field_spelling(cell).is_number) {
            census.numbers++;
        } else {
            census.slip = (census.words == 0 || census.slip) && looks_like_value(cell);
            if (census.words++ == 0)
                census.word = cell;
        }
    return census;
}

/* The separator that makes the most numbers of some line, if no line is all numbers. */
static char find_separator(Lines lines) {
    char best = ',';
    size_t most = 0;
    while (lines_next(&lines) && lines.number <= MOST_TITLE_LINES)
        for (const char *separator = SEPARATORS; *separator; separator++) {
            Census census = take_census(lines.line, *separator);
            if (census.cells > 1 && census.numbers > 0 && census.words == 0)
                return *separator;
            size_t score = census.cells > 1 && *separator != ' ' ? census.numbers : 0;
            if (score > most) {
                most = score;
                best = *separator;
            }
        }
    return best;
}

gboolean refuse_word(size_t line, Text word, GError **error) {
    g_autofree char *shown = g_utf8_make_valid(word.start, MIN(word.end - word.start, 40));
    return fail(error, CUTOR_ERROR_INPUT,
                "line %zu: '%s' is not a number. Below its headings the file may hold only numbers",
                line, shown);
}

/* Moves `lines` to the first line that is all numbers, and layout->body to just before it. */
static gboolean find_first_row(Layout *layout, Lines *lines, GError **error) {
    Example nearest = {0}; /* a word in the first line that is almost a row */
    for (layout->body = *lines; lines_next(lines) && lines->number <= MOST_TITLE_LINES;
         layout->body = *lines) {
        Census census = take_census(lines->line, layout->separator);
        if (census.words == 0 && census.numbers > 0)
            return TRUE;
        if (census.words > 0 && (census.numbers > 0 || census.slip) && !nearest.line)
            nearest = (Example){census.word, lines->number};
    }
    if (nearest.line)
        return refuse_word(nearest.line, nearest.text, error);
    return fail(error, CUTOR_ERROR_INPUT, "no line of it is a row of numbers");
}

static gboolean could_be_row(const Layout *layout, Census line) {
    gboolean is_sentence =
        layout->separator == ' ' && line.words >= MAX(line.numbers, 2) && !line.slip;
    gboolean is_full = line.numbers + line.words == layout->width && !is_sentence;
    return is_full ? line.numbers > 0 || line.slip : line.numbers > line.words;
}

static gboolean check_headings(Layout *layout, Lines lines, GError **error) {
    size_t last = layout->body.number;
    for (size_t count = 0; lines_next(&lines) && lines.number <= last; count++) {
        Census census = take_census(lines.line, layout->separator);
        /* Between a heading and the numbers, "about 1.5" is a value and not a second heading. */
        if (count > 0 && lines.number == last && census.words == 1)
            census.slip |= take_census(census.word, ' ').numbers > 0;
        if (could_be_row(layout, census))
            return refuse_word(lines.number, census.word, error);
        layout->heading = census;
    }
    return TRUE;
}

gboolean line_numbers_columns(Text line, char separator) {
    size_t count = 0;
    for (Text cell; line_next_cell(&line, separator, &cell);)
        if (!text_is_empty(cell) && !text_is_count(cell, count++))
            return FALSE;
    return count > 0;
}

/* Whether the rows after `lines` start with first, first + 1, and so on. */
static gboolean rows_count_from(Lines lines, char separator, size_t first) {
    size_t next = first;
    while (lines_next(&lines)) {
        Text cell = {0};
        while (text_is_empty(cell) && line_next_cell(&lines.line, separator, &cell))
            continue;
        if (!text_is_empty(cell) && !text_is_count(cell, next++))
            return FALSE;
    }
    return next > first;
}

/* Whether `heading` names every column of `row` but the first. */
static gboolean skips_first_column(Census heading, Census row) {
    size_t names = heading.words + heading.numbers;
    return heading.indent == row.indent + 1 && names > 0 && names + 1 >= row.numbers &&
           heading.indent + names <= row.cells;
}

static void skip_row_numbers(Layout *layout, Census row) {
    layout->numbered_rows = TRUE;
    layout->indent = row.indent + 1;
    layout->width = row.numbers - 1;
}

/* ",a,b" above "0,5,7". */
static gboolean check_named_columns(Layout *layout, Census row, GError **error) {
    if (!skips_first_column(layout->heading, row))
        return TRUE;
    if (!rows_count_from(layout->body, layout->separator, 0) &&
        !rows_count_from(layout->body, layout->separator, 1))
        return fail(error, CUTOR_ERROR_INPUT,
                    "line %zu: the first column has no heading, so it may hold row numbers. Remove "
                    "it (index=False in pandas) or give it a heading",
                    layout->body.number);
    skip_row_numbers(layout, row);
    return TRUE;
}

/* ",0,1" above "0,5,7". `lines` is at the first of these, which was taken for a row. */
static void check_numbered_columns(Layout *layout, Lines lines, Census first) {
    Lines below = lines;
    if (!line_numbers_columns(lines.line, layout->separator) || !lines_next(&below))
        return;
    Census row = take_census(below.line, layout->separator);
    if (!skips_first_column(first, row) || !rows_count_from(lines, layout->separator, 0))
        return;
    layout->body = lines;
    layout->heading = first;
    skip_row_numbers(layout, row);
}

gboolean layout_find(Layout *layout, Lines lines, GError **error) {
    *layout = (Layout){.separator = find_separator(lines)};
    Lines first = lines;
    if (!find_first_row(layout, &first, error))
        return FALSE;
    Census row = take_census(first.line, layout->separator);
    layout->indent = row.indent;
    layout->width = row.numbers;
    if (!check_headings(layout, lines, error) || !check_named_columns(layout, row, error))
        return FALSE;
    if (!layout->numbered_rows)
        check_numbered_columns(layout, first, row);
    return TRUE;
}
