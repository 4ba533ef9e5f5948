/* table.c - numbers in text: CSV, TSV, plain columns and libwb's .raw.
 * The separator is the one under which a line is all numbers. Lines of words above the first such
 * line are titles and headings; below it, anything that is not a number is an error. The rows are
 * walked three times, to check them, to find the type and to store them, so that nothing is kept
 * but the array. */
#include "expr/datafile/format.h"

#include "base/interrupt.h"

#include <math.h>

enum {
    MOST_TITLE_LINES = 1000
};

#define SEPARATORS ";\t|, " /* in order of trial: a comma may be part of a number */

/* For "%.*s". */
#define SHOWN(text) (int)MIN((text).end - (text).start, 40), (text).start

typedef struct {
    Text rest;
    Text line;
    size_t number; /* of that line */
} Lines;

typedef struct {
    Text text;
    size_t line;
} Example;

typedef struct {
    Lines body; /* just before the first row */
    char separator;
    size_t indent, width; /* empty cells before the first row's numbers, and how many those are */
    size_t rows, count;
    Example ragged, point, comma, ambiguous[2]; /* the first of each; [1] has a comma */
    Example padded;            /* the first cell such as 05 after a comma, or -0 before one */
    gboolean unlike_fractions; /* some cell could not be half of a number with a decimal comma */
    gboolean spaced_thousands; /* a cell such as the 000 of "1 000" */
    char decimal;
    gboolean real, wide, negative, huge; /* what the numbers need; wide is beyond float */
    gboolean beyond_int;
    Array *array;
    size_t checked, stored;
    GError **error;
} Table;

static Text trimmed(Text text) {
    while (text.start < text.end && (g_ascii_isspace(*text.start) || *text.start == '\x1a'))
        text.start++;
    while (text.start < text.end && g_ascii_isspace(text.end[-1]))
        text.end--;
    return text;
}

static gboolean is_empty(Text text) {
    return text.start == text.end;
}

static gboolean contains(Text text, char c) {
    return memchr(text.start, c, text.end - text.start) != NULL;
}

/* A spreadsheet's #N/A or #DIV/0! is no comment: it stands for a lost value. */
static gboolean is_comment(Text line) {
    static const char *const lost[] = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"};
    for (size_t k = 0; *line.start == '#' && k < G_N_ELEMENTS(lost); k++)
        if (text_starts_with(line, lost[k]))
            return FALSE;
    return *line.start == '#' || text_starts_with(line, "```");
}

/* Passes over blank lines and comments. */
static gboolean next_line(Lines *lines) {
    while (!is_empty(lines->rest)) {
        const char *c = lines->rest.start, *end = lines->rest.end;
        while (c < end && *c != '\n' && *c != '\r')
            c++;
        lines->line = (Text){lines->rest.start, c};
        c += c < end && *c == '\r';
        lines->rest.start = c + (c < end && *c == '\n');
        lines->number++;
        Text bare = trimmed(lines->line);
        if (!is_empty(bare) && !is_comment(bare))
            return TRUE;
    }
    return FALSE;
}

/* Takes the next cell off `line`, whose start becomes NULL after the last. */
static gboolean next_cell(Text *line, char separator, Text *cell) {
    if (separator == ' ' && line->start)
        *line = trimmed(*line);
    if (!line->start)
        return FALSE;
    const char *c = line->start;
    for (gboolean quoted = FALSE; c < line->end; c++) {
        quoted ^= *c == '"';
        if (!quoted && (*c == separator || (separator == ' ' && *c == '\t')))
            break;
    }
    *cell = trimmed((Text){line->start, c});
    if (cell->end - cell->start >= 2 && *cell->start == '"' && cell->end[-1] == '"')
        *cell = trimmed((Text){cell->start + 1, cell->end - 1});
    line->start = c < line->end ? c + 1 : NULL;
    return TRUE;
}

typedef struct {
    size_t cells, indent, numbers, words;
    Text word;     /* the first */
    gboolean slip; /* every word looks like a mistyped or missing value */
} Census;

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
           (digits > 0 && !g_ascii_isalpha(*word.start) && length < digits + 6);
}

static Census take_census(Text line, char separator) {
    Census census = {0};
    for (Text cell; next_cell(&line, separator, &cell); census.cells++)
        if (is_empty(cell)) {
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
    while (next_line(&lines) && lines.number <= MOST_TITLE_LINES)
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

static gboolean not_a_number(const Table *table, size_t line, Text word) {
    g_autofree char *shown = g_utf8_make_valid(word.start, MIN(word.end - word.start, 40));
    return fail(table->error, CUTOR_ERROR_INPUT,
                "line %zu: '%s' is not a number. Below its headings the file may hold only numbers",
                line, shown);
}

/* A line above the first row is a title or headings, unless it could be a row with a slip in it. */
static gboolean check_heading(const Table *table, const Lines *lines, gboolean is_first) {
    Census census = take_census(lines->line, table->separator);
    if (!is_first && census.words == 1 && lines->number == table->body.number)
        census.slip |= take_census(census.word, ' ').numbers > 0; /* "about 1.5" */
    gboolean sentence =
        table->separator == ' ' && census.words >= MAX(census.numbers, 2) && !census.slip;
    gboolean full = census.numbers + census.words == table->width && !sentence;
    if (full ? census.numbers > 0 || census.slip : census.numbers > census.words)
        return not_a_number(table, lines->number, census.word);
    if (census.indent == table->indent + 1 && census.words + 1 == table->width &&
        census.words > 0 && !census.numbers)
        return fail(table->error, CUTOR_ERROR_INPUT,
                    "line %zu: the first column has no heading, so it may hold row numbers. Remove "
                    "it (index=False in pandas) or give it a heading",
                    lines->number);
    return TRUE;
}

static gboolean find_body(Table *table, Lines lines) {
    Lines above = lines;
    Example numbered = {0};
    for (table->body = lines; next_line(&lines) && lines.number <= MOST_TITLE_LINES;
         table->body = lines) {
        Census census = take_census(lines.line, table->separator);
        if (census.words > 0 && (census.numbers > 0 || census.slip) && !numbered.line)
            numbered = (Example){census.word, lines.number};
        if (census.words > 0 || census.numbers == 0)
            continue;
        table->indent = census.indent;
        table->width = census.numbers;
        for (gboolean first = TRUE; next_line(&above) && above.number < lines.number; first = FALSE)
            if (!check_heading(table, &above, first))
                return FALSE;
        return TRUE;
    }
    if (numbered.line)
        return not_a_number(table, numbered.line, numbered.text);
    return fail(table->error, CUTOR_ERROR_INPUT, "no line of it is a row of numbers");
}

typedef gboolean (*CellVisitor)(Table *table, Text cell, size_t line);

static gboolean walk_row(Table *table, const Lines *lines, CellVisitor visit) {
    size_t column = 0, count = 0;
    Text line = lines->line;
    for (Text cell; next_cell(&line, table->separator, &cell); column++) {
        if (is_empty(cell))
            continue;
        if (column != table->indent + count)
            return fail(table->error, CUTOR_ERROR_INPUT,
                        "line %zu: column %zu is empty. Give it a number, or nan",
                        column < table->indent ? table->body.number + 1 : lines->number,
                        MIN(column, table->indent + count) + 1);
        if (!visit(table, cell, lines->number))
            return FALSE;
        count++;
    }
    if (count == 0 && column == 1 && contains(lines->line, '"'))
        return not_a_number(table, lines->number, lines->line);
    if (count > 0 && count != table->width && !table->ragged.line)
        table->ragged = (Example){lines->line, lines->number};
    table->rows += count > 0;
    table->count += count;
    return TRUE;
}

static gboolean walk(Table *table, CellVisitor visit) {
    table->rows = table->count = 0;
    for (Lines lines = table->body; next_line(&lines);)
        if (!interrupt_check(table->error) || !walk_row(table, &lines, visit))
            return FALSE;
    return TRUE;
}

static void note_half(Table *table, Text cell, size_t line) {
    gboolean second = table->checked++ % 2 == 1;
    const char *digit = cell.start + (!second && *cell.start == '-');
    if (!table->padded.line && cell.end - cell.start > 1 &&
        (second ? *cell.start == '0' : cell.end - cell.start == 2 && text_starts_with(cell, "-0")))
        table->padded = (Example){cell, line};
    while (digit < cell.end && g_ascii_isdigit(*digit))
        digit++;
    table->unlike_fractions |= digit < cell.end || (second && cell.start[-1] != ',');
}

static gboolean follows_thousands(const Table *table, Text cell) {
    return table->separator == ' ' && cell.start - table->body.rest.start >= 2 &&
           g_ascii_isdigit(cell.start[-2]) && cell.end - cell.start >= 3 && *cell.start == '0' &&
           g_ascii_isdigit(cell.start[1]) && g_ascii_isdigit(cell.start[2]);
}

static gboolean check_cell(Table *table, Text cell, size_t line) {
    Spelling spelling = field_spelling(cell);
    if (!spelling.is_number)
        return not_a_number(table, line, cell);
    note_half(table, cell, line);
    table->spaced_thousands |= follows_thousands(table, cell);
    Example *example = spelling.ambiguous        ? &table->ambiguous[spelling.ambiguous == ',']
                       : spelling.decimal == '.' ? &table->point
                       : spelling.decimal == ',' ? &table->comma
                                                 : NULL;
    if (example && !example->line)
        *example = (Example){cell, line};
    return TRUE;
}

static gboolean decide_decimal(Table *table) {
    const Example *point = &table->point, *comma = &table->comma;
    table->decimal = comma->line ? ',' : '.';
    if (point->line && comma->line)
        return fail(table->error, CUTOR_ERROR_INPUT,
                    "line %zu has a decimal point (%.*s) and line %zu a decimal comma (%.*s). Use "
                    "one of them throughout",
                    point->line, SHOWN(point->text), comma->line, SHOWN(comma->text));
    /* 1.234 is in doubt only between semicolons, which go with decimal commas. */
    const Example *doubt = &table->ambiguous[table->ambiguous[1].line || table->separator != ';'];
    if (point->line || comma->line || !doubt->line)
        return TRUE;
    return fail(table->error, CUTOR_ERROR_INPUT,
                "line %zu: %.*s is ambiguous, as its mark could be a decimal one or stand between "
                "thousands. Save the file with commas between columns and decimal points",
                doubt->line, SHOWN(doubt->text));
}

static gboolean measure_cell(Table *table, Text cell, size_t line G_GNUC_UNUSED) {
    gboolean single;
    Number number = field_number(cell, table->decimal, &single);
    table->wide |= !single;
    table->real |= number.kind == NUMBER_REAL;
    table->huge |= number.kind == NUMBER_UNSIGNED;
    table->negative |= number_real(number) < 0;
    table->beyond_int |= !element_holds(ELEMENT_I32, number);
    return TRUE;
}

static ElementType narrowest_type(const Table *table) {
    if (table->real || (table->huge && table->negative))
        return table->wide ? ELEMENT_F64 : ELEMENT_F32;
    return table->huge ? ELEMENT_U64 : table->beyond_int ? ELEMENT_I64 : ELEMENT_I32;
}

static gboolean store_cell(Table *table, Text cell, size_t line) {
    Number number = field_number(cell, table->decimal, NULL);
    gboolean overflows =
        number.kind == NUMBER_REAL && isinf(number.real) && g_ascii_isdigit(cell.end[-1]);
    if (overflows || !element_holds(table->array->type, number))
        return fail(table->error, CUTOR_ERROR_INPUT, "line %zu: %s cannot hold %.*s", line,
                    element_name(table->array->type), SHOWN(cell));
    array_set(table->array, table->stored++, number);
    return TRUE;
}

/* Takes libwb's line of `rows` or `rows columns` off the front. */
static gboolean read_raw_size(Lines *lines, Shape *shape, GError **error) {
    Text line = next_line(lines) ? lines->line : lines->rest;
    for (Text cell; next_cell(&line, ' ', &cell); shape->rank++) {
        g_autofree char *digits = g_strndup(cell.start, cell.end - cell.start);
        guint64 extent;
        if (shape->rank == 2 || !g_ascii_string_to_unsigned(digits, 10, 1, G_MAXINT, &extent, NULL))
            return fail(error, CUTOR_ERROR_INPUT,
                        "line %zu: a .raw file starts with its size, as 'rows' or 'rows columns'",
                        lines->number);
        shape->extent[shape->rank] = extent;
    }
    return TRUE;
}

/* Lines such as "1,5" may be one number each as well as two. Two headings say two; one heading or
 * "1,05" says one, but not for sure. With nothing to go by they are two, as in any CSV file. */
static gboolean check_two_columns(const Table *table, Lines lines, DataRequest *request) {
    if (table->separator != ',' || table->width != 2 || table->unlike_fractions)
        return TRUE;
    Census last = {0};
    while (next_line(&lines) && lines.number <= table->body.number)
        last = take_census(lines.line, ',');
    if (last.words > 1)
        return TRUE;
    if ((last.words == 0 || contains(last.word, ' ')) && !table->padded.line) {
        request->doubt = "The file was read as two columns. If its commas are decimal commas, "
                         "change them to points.";
        return TRUE;
    }
    return fail(table->error, CUTOR_ERROR_INPUT,
                "line %zu is ambiguous: its comma could be a decimal comma or "
                "stand between two columns. Use decimal points, or give both columns a heading",
                table->padded.line ? table->padded.line : table->body.number + 1);
}

/* Whether the first row is 0, 1, 2, ... above fractions, as pandas heads columns without names. */
static gboolean has_numbered_columns(const Table *table) {
    Lines lines = table->body;
    size_t count = 0;
    next_line(&lines);
    for (Text cell; next_cell(&lines.line, table->separator, &cell); count++) {
        Word wanted = word_printf("%zu", count);
        if (!text_starts_with(cell, wanted.text) || cell.start + strlen(wanted.text) != cell.end)
            return FALSE;
    }
    return count > 1 && table->rows > 1 && (table->point.line || table->comma.line);
}

static gboolean find_shape(const Table *table, Lines lines, DataRequest *request, Shape *shape) {
    gboolean counted = request->shape && shape_length(*request->shape) == table->count;
    size_t found =
        table->ragged.line ? take_census(table->ragged.text, table->separator).numbers : 0;
    if (table->ragged.line && !counted)
        return fail(table->error, CUTOR_ERROR_INPUT,
                    "line %zu has %s value%s, but the first row has %s%s", table->ragged.line,
                    COUNT(found), PLURAL(found), COUNT(table->width),
                    table->separator == ',' && table->width <= 2
                        ? ". If the commas are decimal commas, change them to points"
                        : "");
    gboolean flat = table->ragged.line || table->rows == 1 || table->width == 1;
    *shape = flat ? SHAPE_1D(table->count) : SHAPE_2D(table->rows, table->width);
    if (table->spaced_thousands)
        request->doubt = "The file was read as columns with spaces between them. If the spaces "
                         "stand between thousands, remove them.";
    if (!counted && has_numbered_columns(table))
        request->doubt = "The first row, 0, 1, ..., was read as values. If it only numbers the "
                         "columns, remove it (header=False in pandas).";
    return counted || check_two_columns(table, lines, request);
}

Array *table_read(Text text, gboolean raw, DataRequest *request, GError **error) {
    const ElementType *type = request->type;
    if (contains(text, '\0'))
        return REFUSE(error, "it is not text, nor a .npy, PNG, PGM or PPM file");
    Lines lines = {.rest = text};
    Shape shape = {0};
    if (raw && !read_raw_size(&lines, &shape, error))
        return NULL;
    Table table = {.separator = find_separator(lines), .error = error};
    if (!find_body(&table, lines) || !walk(&table, check_cell) || !decide_decimal(&table) ||
        (!raw && !find_shape(&table, lines, request, &shape)) ||
        (!type && !walk(&table, measure_cell)))
        return NULL;
    if (shape_length(shape) != table.count)
        return REFUSE(error, "line %zu gives the size %s, but %s values follow", lines.number,
                      shape_text(shape).text, COUNT(table.count));
    g_autoptr(Array) array = array_new(type ? *type : narrowest_type(&table), shape, TRUE, error);
    table.array = array;
    return array && walk(&table, store_cell) ? g_steal_pointer(&array) : NULL;
}
