/* funnel.c - a halving round of shuffles as a sum on paper: each stage's upper half is carried
 * under its lower half. Columns are equally wide if there is room, else as wide as their numbers,
 * else they widen as the numbers grow. A stage that is too wide even so is drawn as a table. */
#include "view/shuffles/stages.h"

#include "view/lanes.h"

enum {
    LEFT = STAGE_LABEL_WIDTH,
    ELBOW_WIDTH = 3,
    LEAST_CELL = 3,
    MOST_HALVINGS = 5, /* of 32 lanes */
};

typedef struct {
    Canvas *canvas;
    const ShuffleStage *const *stages;
    guint count;
    int widths[WARP_SIZE];
} Funnel;

/* The distance of a stage: lanes below it receive from as many above. */
static guint distance(const ShuffleStage *stage) {
    return stage->source[0];
}

gboolean round_is_funnel(const ShuffleRound *round) {
    guint count = round->stages->len;
    for (guint i = 0; i < count; i++) {
        const ShuffleStage *stage = round_stage(round, i);
        if (count - i > MOST_HALVINGS || distance(stage) != 1u << (count - i - 1) ||
            !stage->was_combined)
            return FALSE;
        LaneMask lower = lane_range(0, distance(stage));
        if ((stage->combined & lower) != lower)
            return FALSE;
        FOR_EACH_LANE (lane, lower)
            if (stage->source[lane] != lane + distance(stage))
                return FALSE;
    }
    return count > 1 && round->combine != COMBINE_NONE;
}

static void widen(Funnel *funnel, const ShuffleStage *stage, StageRow row) {
    for (guint lane = 0; lane < distance(stage); lane++) {
        int needed = 1 + text_width(stage_cell(funnel->canvas, stage, row, lane).text);
        funnel->widths[lane] = MAX(funnel->widths[lane], MAX(needed, LEAST_CELL));
    }
}

static void widen_for_stage(Funnel *funnel, const ShuffleStage *stage) {
    widen(funnel, stage, ROW_SENT);
    widen(funnel, stage, ROW_RECEIVED);
}

/* Where a lane's cell begins. */
static int edge(const Funnel *funnel, guint lane) {
    int column = LEFT;
    for (guint before = 0; before < lane; before++)
        column += funnel->widths[before];
    return column;
}

/* Tries the widths out on a copy, which widens just as the drawing will. */
static gboolean fits(Funnel funnel) {
    for (guint i = 0; i < funnel.count; i++) {
        const ShuffleStage *stage = funnel.stages[i];
        widen_for_stage(&funnel, stage);
        int with_elbow = edge(&funnel, distance(stage)) + ELBOW_WIDTH;
        widen(&funnel, stage, ROW_HOLDS);
        if (MAX(with_elbow, edge(&funnel, distance(stage))) > screen_width(funnel.canvas->screen))
            return FALSE;
    }
    return TRUE;
}

static gboolean lay_out(Funnel *funnel) {
    Funnel growing = {funnel->canvas, funnel->stages, funnel->count, {0}}, aligned = growing;
    for (guint i = 0; i < funnel->count; i++) {
        widen_for_stage(&aligned, funnel->stages[i]);
        widen(&aligned, funnel->stages[i], ROW_HOLDS);
    }
    Funnel even = aligned;
    for (guint lane = 0; lane < WARP_SIZE; lane++)
        for (guint other = 0; other < WARP_SIZE; other++)
            even.widths[lane] = MAX(even.widths[lane], aligned.widths[other]);
    *funnel = fits(even) ? even : fits(aligned) ? aligned : growing;
    return fits(*funnel);
}

static void put_row(Funnel *funnel, Role role, const ShuffleStage *stage, StageRow row,
                    guint first) {
    Screen *screen = funnel->canvas->screen;
    screen_pad_to(screen, LEFT);
    for (guint lane = 0; lane < distance(stage); lane++)
        screen_cell(screen, role, funnel->widths[lane],
                    stage_cell(funnel->canvas, stage, row, first + lane).text);
}

/* A ruler and what its lanes hold, each line ending in a piece of the arrow. */
static void draw_half(Funnel *funnel, guint first, const char *ruler_end, const char *row_end) {
    Screen *screen = funnel->canvas->screen;
    const ShuffleStage *stage = funnel->stages[0];
    screen_put(screen, ROLE_DIM, "  lane");
    screen_pad_to(screen, LEFT);
    for (guint lane = 0; lane < distance(stage); lane++)
        screen_ruler_cell(screen, funnel->widths[lane], word_printf("%u", first + lane).text);
    screen_line(screen, ROLE_ACCENT, "%s", ruler_end);
    screen_put(screen, ROLE_DIM, "  holds");
    put_row(funnel, ROLE_PLAIN, stage, ROW_SENT, first);
    screen_line(screen, ROLE_ACCENT, "%s", row_end);
}

/* Returns the column of the arrow that comes down from it. */
static int draw_opening(Funnel *funnel) {
    Screen *screen = funnel->canvas->screen;
    guint half = distance(funnel->stages[0]);
    int arrow = edge(funnel, half) + ELBOW_WIDTH - 1;
    draw_half(funnel, half, "", " ─╮");
    screen_pad_to(screen, arrow);
    screen_line(screen, ROLE_ACCENT, "│");
    draw_half(funnel, 0, "  │", "  │");
    return arrow;
}

/* Under the upper half of the row above. Returns the column of its stem. */
static int draw_bracket(Funnel *funnel, guint half) {
    Screen *screen = funnel->canvas->screen;
    int start = edge(funnel, half) + 1, end = edge(funnel, 2 * half) - 1;
    int stem = MAX((start + end) / 2, start + 1);
    screen_pad_to(screen, start);
    screen_put(screen, ROLE_ACCENT, "╰");
    screen_repeat(screen, ROLE_ACCENT, "─", stem - start - 1);
    screen_put(screen, ROLE_ACCENT, "┬");
    screen_repeat(screen, ROLE_ACCENT, "─", end - stem - 1);
    screen_line(screen, ROLE_ACCENT, "╯");
    return stem;
}

static void draw_stage(Funnel *funnel, const ShuffleStage *stage, gboolean opens) {
    Screen *screen = funnel->canvas->screen;
    guint half = distance(stage);
    widen_for_stage(funnel, stage);
    int arrow = opens ? draw_opening(funnel) : draw_bracket(funnel, half);
    /* "max" has no room here, and the closing words name it. */
    const char *symbol = combine_symbol(stage->combine);
    screen_put(screen, ROLE_STRONG, "  %s", stage_name(stage).text);
    screen_cell(screen, ROLE_DIM, LEFT - screen_column(screen), symbol[1] ? "" : symbol);
    put_row(funnel, ROLE_ACCENT, stage, ROW_RECEIVED, 0);
    screen_put(screen, ROLE_ACCENT, " ◀");
    screen_repeat(screen, ROLE_ACCENT, "─", arrow - screen_column(screen));
    screen_put(screen, ROLE_ACCENT, "╯");
    g_autofree char *lanes = lanes_text(lane_range(half, half));
    if (!opens &&
        screen_column(screen) + text_width("  from ") + text_width(lanes) <= screen_width(screen))
        screen_put(screen, ROLE_DIM, "  from %s", lanes);
    screen_end(screen);
    widen(funnel, stage, ROW_HOLDS);
    screen_cell(screen, ROLE_DIM, LEFT, symbol[1] ? symbol : "=");
    put_row(funnel, half == 1 ? ROLE_STRONG : ROLE_PLAIN, stage, ROW_HOLDS, 0);
    if (half > 1)
        screen_end(screen);
}

void funnel_draw(Canvas *canvas, const ShuffleRound *round) {
    Funnel funnel = {.canvas = canvas,
                     .stages = (const ShuffleStage *const *)round->stages->pdata,
                     .count = round->stages->len};
    while (!lay_out(&funnel) && funnel.count > 1) {
        stages_draw_table(canvas, funnel.stages, 1, distance(funnel.stages[0]));
        funnel.stages++;
        funnel.count--;
    }
    screen_gap(canvas->screen);
    for (guint i = 0; i < funnel.count; i++)
        draw_stage(&funnel, funnel.stages[i], i == 0);
}
