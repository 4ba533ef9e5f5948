/* lines.c - a table's text cut into lines and cells. Nothing is copied: each is a piece of the
 * text. Any line ending will do, and the separator ' ' stands for any run of spaces and tabs. */
#include "expr/datafile/table.h"

#define DOS_END_OF_FILE '\x1a'

static Text trimmed(Text text) {
    while (text.start < text.end &&
           (g_ascii_isspace(*text.start) || *text.start == DOS_END_OF_FILE))
        text.start++;
    while (text.start < text.end && g_ascii_isspace(text.end[-1]))
        text.end--;
    return text;
}

gboolean text_is_empty(Text text) {
    return text.start == text.end;
}

gboolean text_contains(Text text, char c) {
    return memchr(text.start, c, text.end - text.start) != NULL;
}

gboolean text_is_count(Text text, size_t count) {
    Word digits = word_printf("%zu", count);
    return text_starts_with(text, digits.text) && text.start + strlen(digits.text) == text.end;
}

/* A spreadsheet writes a lost value as #N/A, #DIV/0! or #NAME?, in its user's language: #NV,
 * #WERT!, #¡VALOR!. Taken for a comment, it would make its row vanish. */
static gboolean starts_with_lost_value(Text line) {
    const char *end = line.start + 1;
    while (end < line.end &&
           (g_ascii_isupper(*end) || g_ascii_isdigit(*end) || *end == '/' || *end & 0x80))
        end++;
    return text_starts_with(line, "#N/") ||
           (text_starts_with(line, "#NV") && end == line.start + 3) ||
           (end > line.start + 1 && end < line.end && (*end == '!' || *end == '?'));
}

static gboolean is_comment(Text line) {
    return *line.start == '#' ? !starts_with_lost_value(line) : text_starts_with(line, "```");
}

gboolean lines_next(Lines *lines) {
    while (!text_is_empty(lines->rest)) {
        const char *c = lines->rest.start, *end = lines->rest.end;
        while (c < end && *c != '\n' && *c != '\r')
            c++;
        lines->line = (Text){lines->rest.start, c};
        c += c < end && *c == '\r';
        lines->rest.start = c + (c < end && *c == '\n');
        lines->number++;
        Text bare = trimmed(lines->line);
        if (!text_is_empty(bare) && !is_comment(bare))
            return TRUE;
    }
    return FALSE;
}

/* The line's start becomes NULL after its last cell. */
gboolean line_next_cell(Text *line, char separator, Text *cell) {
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
