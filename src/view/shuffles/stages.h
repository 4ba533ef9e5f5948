/* stages.h - the pictures that `shuffles` is made of. */
#pragma once
#include "analysis/shuffles.h"
#include "base/words.h"
#include "view/screen.h"

enum {
    STAGE_LABEL_WIDTH = 11, /* "  down 16 +" */
};

/* Where stages are drawn, and what the cells so far need explained. */
typedef struct {
    Screen *screen;
    gboolean rounded, undefined, inactive, sources, own;
} Canvas;

/* A number; "·" for an inactive lane, "?" for an undefined value. */
Word stage_cell(Canvas *canvas, const ShuffleStage *stage, StageRow row, guint lane);
Word stage_name(const ShuffleStage *stage); /* "down 16", "index", "ballot" */

/* Shuffles one below the other, for the first `lanes` lanes, in as many bands as they need. */
void stages_draw_table(Canvas *canvas, const ShuffleStage *const *stages, guint count, guint lanes);

/* Whether a round halves the lanes that matter until one is left; then funnel_draw suits it. */
gboolean round_is_funnel(const ShuffleRound *round);
/* Only what reaches lane 0. The last line is left open. */
void funnel_draw(Canvas *canvas, const ShuffleRound *round);

/* A vote, match or reduce. */
void vote_draw(Canvas *canvas, const ShuffleStage *stage);
