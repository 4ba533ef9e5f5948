/* passage.c - prose and tables wrap to the terminal; code never does. */
#include "course/passage.h"

#include <string.h>

enum {
    LIST_INDENT = 3,
    MAX_LIST_DEPTH = 4,
    MAX_COLUMNS = 16,
    COLUMN_GAP = 3,
    MAX_KEPT_WHOLE = 30, /* inline code up to this long is never broken over two lines */
};

static void put_code_span(Screen *screen, const char *code) {
    g_autoptr(GString) text = g_string_new(code);
    if (text->len <= MAX_KEPT_WHOLE)
        g_string_replace(text, " ", "\u00a0", 0);
    screen_put(screen, ROLE_COMMAND, screen_has_colour(screen) ? "%s" : "`%s`", text->str);
}

static void draw_prose(Screen *screen, const Passage *passage) {
    gboolean is_heading = passage->kind == PASSAGE_HEADING;
    int indent =
        PASSAGE_MARGIN + (is_heading ? 0 : MIN(passage->level, MAX_LIST_DEPTH) * LIST_INDENT);
    screen_pad_to(screen, indent - text_width(passage->marker) - 1);
    screen_put(screen, ROLE_DIM, "%s ", passage->marker);
    screen_wrap(screen, indent);
    for (guint i = 0; i < passage->styles->len; i++) {
        const Style *style = &g_array_index(passage->styles, Style, i);
        gsize end = i + 1 < passage->styles->len ? style[1].start : passage->text->len;
        g_autofree char *text = g_strndup(passage->text->str + style->start, end - style->start);
        if (style->role == ROLE_COMMAND)
            put_code_span(screen, text);
        else
            screen_put(screen, is_heading ? ROLE_STRONG : style->role, "%s", text);
    }
    screen_end(screen);
}

static GStrv lines_of(const Passage *passage) {
    g_autofree char *text = g_strchomp(g_strdup(passage->text->str));
    return g_strsplit(text, "\n", -1);
}

static void draw_code(Screen *screen, const Passage *passage, gboolean numbered) {
    gboolean is_diff = g_ascii_strncasecmp(passage->info, "diff", strlen("diff")) == 0;
    g_auto(GStrv) lines = lines_of(passage);
    for (int i = 0; lines[i]; i++) {
        char mark = is_diff ? lines[i][0] : ' ';
        if (numbered && !is_diff)
            screen_put(screen, ROLE_DIM, "%3d", i + 1);
        screen_pad_to(screen, 2 * PASSAGE_MARGIN);
        screen_put(screen, ROLE_DIM, "│ ");
        screen_line(screen,
                    mark == '+'   ? ROLE_GOOD
                    : mark == '-' ? ROLE_WARNING
                                  : ROLE_PLAIN,
                    "%s", mark == '@' ? "     ⋮" : lines[i]);
    }
}

static void draw_table(Screen *screen, const Passage *passage) {
    g_auto(GStrv) rows = lines_of(passage);
    int widths[MAX_COLUMNS] = {0};
    for (int row = 0; rows[row]; row++) {
        g_auto(GStrv) cells = g_strsplit(rows[row], "\t", MAX_COLUMNS);
        for (int i = 0; cells[i]; i++)
            widths[i] = CLAMP(text_width(cells[i]), widths[i], screen_width(screen));
    }
    for (int row = 0; rows[row]; row++) {
        g_auto(GStrv) cells = g_strsplit(rows[row], "\t", MAX_COLUMNS);
        for (int i = 0, column = 2 * PASSAGE_MARGIN; cells[i]; column += widths[i++] + COLUMN_GAP) {
            screen_pad_to(screen, column);
            screen_wrap(screen, column);
            screen_put(screen, row == 0 ? ROLE_DIM : ROLE_PLAIN, "%s", cells[i]);
        }
        screen_end(screen);
    }
}

void passage_draw(Screen *screen, const Passage *passage) {
    if (passage->kind == PASSAGE_CODE)
        draw_code(screen, passage, FALSE);
    else if (passage->kind == PASSAGE_TABLE)
        draw_table(screen, passage);
    else
        draw_prose(screen, passage);
}

void passage_draw_numbered(Screen *screen, const Passage *code) {
    draw_code(screen, code, TRUE);
}

gboolean passage_needs_gap(const Passage *previous, const Passage *passage) {
    return !previous || !*previous->marker || !*passage->marker;
}
