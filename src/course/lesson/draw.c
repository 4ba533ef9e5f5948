/* draw.c - passages on the screen. Prose wraps to the terminal; code never does. */
#include "course/lesson/draw.h"

#include <string.h>

enum {
    MARGIN = 2,
    LIST_INDENT = 3,
    MAX_RULE = 100,
    MAX_DOTS = 12,
    MAX_KEPT_WHOLE = 30, /* inline code up to this long is never broken over two lines */
};

void draw_step_rule(Screen *screen, const Lesson *lesson, guint step) {
    int steps = (int)lesson->steps->len, width = MIN(screen_width(screen) - MARGIN, MAX_RULE);
    g_autofree char *place = g_strdup_printf(" step %u of %d ", step + 1, steps);
    gboolean dotted = steps <= MAX_DOTS && width >= 60;
    int right = text_width(place) + (dotted ? steps + 2 : 0) + 2;

    screen_gap(screen);
    screen_put(screen, ROLE_DIM, "── ");
    screen_put_clipped(screen, ROLE_STRONG, width - right - 6, lesson->title);
    screen_put(screen, ROLE_DIM, " ");
    screen_repeat(screen, ROLE_DIM, "─", width - right - screen_column(screen));
    if (dotted) {
        screen_put(screen, ROLE_DIM, " ");
        screen_repeat(screen, ROLE_ACCENT, "●", (int)step + 1);
        screen_repeat(screen, ROLE_DIM, "○", steps - (int)step - 1);
        screen_put(screen, ROLE_DIM, " ");
    }
    screen_line(screen, ROLE_DIM, "%s──", place);
    if (lesson_step(lesson, step)->title != lesson->title)
        screen_paragraph(screen, ROLE_STRONG, MARGIN, "%s", lesson_step(lesson, step)->title);
}

static void put_code_span(Screen *screen, const char *code) {
    g_autoptr(GString) text = g_string_new(code);
    if (text->len <= MAX_KEPT_WHOLE)
        g_string_replace(text, " ", "\u00a0", 0);
    screen_put(screen, ROLE_COMMAND, screen_has_colour(screen) ? "%s" : "`%s`", text->str);
}

static void draw_prose(Screen *screen, const Passage *passage) {
    gboolean is_heading = passage->kind == PASSAGE_HEADING;
    int indent = MARGIN + (is_heading ? 0 : MIN(passage->level, 4) * LIST_INDENT);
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
        screen_pad_to(screen, 2 * MARGIN);
        screen_put(screen, ROLE_DIM, "│ ");
        screen_line(screen,
                    mark == '+'   ? ROLE_GOOD
                    : mark == '-' ? ROLE_WARNING
                                  : ROLE_PLAIN,
                    "%s", mark == '@' ? "     ⋮" : lines[i]);
    }
}

static void draw_table(Screen *screen, const Passage *passage) {
    enum {
        MAX_COLUMNS = 16
    };
    g_auto(GStrv) rows = lines_of(passage);
    int widths[MAX_COLUMNS] = {0};
    for (int row = 0; rows[row]; row++) {
        g_auto(GStrv) cells = g_strsplit(rows[row], "\t", MAX_COLUMNS);
        for (int i = 0; cells[i]; i++)
            widths[i] = CLAMP(text_width(cells[i]), widths[i], screen_width(screen));
    }
    for (int row = 0; rows[row]; row++) {
        g_auto(GStrv) cells = g_strsplit(rows[row], "\t", MAX_COLUMNS);
        for (int i = 0, column = 2 * MARGIN; cells[i]; column += widths[i++] + 3) {
            screen_pad_to(screen, column);
            screen_wrap(screen, column);
            screen_put(screen, row == 0 ? ROLE_DIM : ROLE_PLAIN, "%s", cells[i]);
        }
        screen_end(screen);
    }
}

void draw_passage(Screen *screen, const Passage *passage) {
    if (passage->kind == PASSAGE_CODE)
        draw_code(screen, passage, FALSE);
    else if (passage->kind == PASSAGE_TABLE)
        draw_table(screen, passage);
    else
        draw_prose(screen, passage);
}

void draw_kernel(Screen *screen, const Part *part) {
    draw_code(screen, part->passage, TRUE);
}

void draw_aside(Screen *screen, const Aside *aside) {
    for (guint i = 0; i < aside->passages->len; i++)
        draw_passage(screen, g_ptr_array_index(aside->passages, i));
}

void draw_command(Screen *screen, const char *command) {
    screen_put(screen, ROLE_ACCENT, "  ▸ ");
    screen_wrap(screen, 2 * MARGIN + 2);
    screen_line(screen, command[0] == '#' ? ROLE_DIM : ROLE_COMMAND, "%s", command);
}
