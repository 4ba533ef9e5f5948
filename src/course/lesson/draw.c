/* draw.c - what a lesson shows besides its Markdown: a step's heading, asides and commands. */
#include "course/lesson/draw.h"

enum {
    MAX_RULE = 100,
    MAX_DOTS = 12,
    MIN_DOTTED_RULE = 60,
};

void draw_step_rule(Screen *screen, const Lesson *lesson, guint step) {
    int steps = (int)lesson->steps->len,
        width = MIN(screen_width(screen) - PASSAGE_MARGIN, MAX_RULE);
    g_autofree char *place = g_strdup_printf(" step %u of %d ", step + 1, steps);
    gboolean dotted = steps <= MAX_DOTS && width >= MIN_DOTTED_RULE;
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
        screen_paragraph(screen, ROLE_STRONG, PASSAGE_MARGIN, "%s",
                         lesson_step(lesson, step)->title);
}

void draw_aside(Screen *screen, const Aside *aside) {
    for (guint i = 0; i < aside->passages->len; i++)
        passage_draw(screen, g_ptr_array_index(aside->passages, i));
}

void draw_command(Screen *screen, const char *command) {
    screen_put(screen, ROLE_ACCENT, "  ▸ ");
    screen_wrap(screen, 2 * PASSAGE_MARGIN + 2);
    screen_line(screen, command[0] == '#' ? ROLE_DIM : ROLE_COMMAND, "%s", command);
}
