/* passage.h - Markdown on the screen, for lessons and handouts. */
#pragma once
#include "course/markdown.h"

enum {
    PASSAGE_MARGIN = 2 /* the column at which prose starts */
};

void passage_draw(Screen *screen, const Passage *passage);
/* A code block with line numbers, unless it is a diff. */
void passage_draw_numbered(Screen *screen, const Passage *code);

/* Whether a blank line belongs between the two: list items have none. `previous` may be NULL. */
gboolean passage_needs_gap(const Passage *previous, const Passage *passage);
