/* handout.h - a lab's handout.md. Its first heading is the title, and each item of the list under
 * a heading "Hints" is held back until it is asked for. */
#pragma once
#include "course/lab/lab.h"
#include "view/screen.h"

typedef struct {
    GPtrArray *passages;
    const char *title;
    guint hints_heading; /* its index among the passages; past the last if there is none */
    guint hint_count;
} Handout;

Handout *handout_read(const Lab *lab, GError **error);
void handout_free(Handout *handout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Handout, handout_free)

void handout_draw(Screen *screen, const Handout *handout);
void handout_draw_hints(Screen *screen, const Handout *handout, guint count); /* the first ones */
