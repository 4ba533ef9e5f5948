/* punctuation.c - what a table's points and commas mean.
 * One cell seldom tells: 1,234 may be a thousand or a fraction, and the line 1,5 one number or two.
 * So the whole file gives evidence. Where that leaves two readings, the file is refused; where one
 * is far the likelier, it is read so, with a warning. */
#include "expr/datafile/table.h"

static void keep_first(Example *first, Example cell) {
    if (!first->line)
        *first = cell;
}

/* Looks at a cell as if each pair of cells were one number with a decimal comma. */
static void add_as_half(Punctuation *seen, Example cell) {
    const char *start = cell.text.start, *end = cell.text.end;
    gboolean is_fraction = seen->cells++ % 2 == 1;
    gboolean is_padded = is_fraction ? end - start > 1 && *start == '0'
                                     : end - start == 2 && text_starts_with(cell.text, "-0");
    if (is_padded)
        keep_first(&seen->padded, cell);
    const char *digit = start + (!is_fraction && *start == '-');
    while (digit < end && g_ascii_isdigit(*digit))
        digit++;
    seen->unlike_fractions |= digit < end || (is_fraction && start[-1] != ',');
}

static gboolean follows_thousands(const Layout *layout, Text cell) {
    return layout->separator == ' ' && cell.start - layout->body.rest.start >= 2 &&
           g_ascii_isdigit(cell.start[-2]) && cell.end - cell.start >= 3 && *cell.start == '0' &&
           g_ascii_isdigit(cell.start[1]) && g_ascii_isdigit(cell.start[2]);
}

gboolean punctuation_add(Punctuation *seen, const Layout *layout, Example cell, GError **error) {
    Spelling spelling = field_spelling(cell.text);
    if (!spelling.is_number)
        return refuse_word(cell.line, cell.text, error);
    add_as_half(seen, cell);
    seen->spaced_thousands |= follows_thousands(layout, cell.text);
    if (spelling.ambiguous)
        keep_first(spelling.ambiguous == ',' ? &seen->ambiguous_comma : &seen->ambiguous_point,
                   cell);
    else if (spelling.decimal)
        keep_first(spelling.decimal == ',' ? &seen->comma : &seen->point, cell);
    return TRUE;
}

gboolean punctuation_decimal(const Punctuation *seen, const Layout *layout, char *decimal,
                             GError **error) {
    const Example *point = &seen->point, *comma = &seen->comma;
    *decimal = comma->line ? ',' : '.';
    if (point->line && comma->line)
        return fail(error, CUTOR_ERROR_INPUT,
                    "line %zu has a decimal point (%.*s) and line %zu a decimal comma (%.*s). Use "
                    "one of them throughout",
                    point->line, SHOWN(point->text), comma->line, SHOWN(comma->text));
    /* 1.234 is ambiguous only between semicolons, which go with decimal commas. */
    Example ambiguous = seen->ambiguous_comma;
    if (layout->separator == ';')
        keep_first(&ambiguous, seen->ambiguous_point);
    if (point->line || comma->line || !ambiguous.line)
        return TRUE;
    return fail(error, CUTOR_ERROR_INPUT,
                "line %zu: %.*s is ambiguous, as its mark could be a decimal one or stand between "
                "thousands. Save the file with commas between columns and decimal points",
                ambiguous.line, SHOWN(ambiguous.text));
}

/* Two headings say two columns; one heading or "1,05" says one, but not for sure. With nothing to
 * go by they are two, as in any CSV file. */
gboolean punctuation_check_columns(const Punctuation *seen, const Layout *layout,
                                   const char **warning, GError **error) {
    const Census *heading = &layout->heading;
    if (layout->separator != ',' || layout->width != 2 || seen->unlike_fractions ||
        heading->words > 1 || layout->numbered_rows)
        return TRUE;
    gboolean has_one_heading = heading->words == 1 && !text_contains(heading->word, ' ');
    if (has_one_heading || seen->padded.line)
        return fail(
            error, CUTOR_ERROR_INPUT,
            "line %zu is ambiguous: its comma could be a decimal comma or stand between two "
            "columns. Use decimal points, or give both columns a heading",
            seen->padded.line ? seen->padded.line : layout->body.number + 1);
    *warning = "The file was read as two columns. If its commas are decimal commas, change them to "
               "points.";
    return TRUE;
}
