/* shuffles.c - one warp's rounds of shuffles and votes: which to draw, and what each came to.
 * A sentence such as "the sum of all 32 lanes" comes from following the values, never from the look
 * of the code. */
#include "view/inside/inspect.h"
#include "view/inside/stages.h"

enum {
    MOST_DRAWN_STAGES = 8,    /* of a round, unless `all` */
    MOST_STAGES_OF_ALL = 256, /* on the whole screen */
    MOST_LISTED_ROUNDS = 4,
};

typedef struct {
    Canvas canvas;
    const Subject *subject;
    const Shuffles *shuffles;
    const ShufflesChoice *choice;
    guint drawn;                  /* stages */
    const ShuffleStage *left_out; /* the first that a drawn round had no room for */
    const ShuffleStage *blind;    /* the first drawn one that read a lane not taking part */
    const ShuffleStage *choosy;   /* the first in a table of which a lane left out what it got */
    gboolean funnelled;
} View;

static guint stage_number(const Shuffles *shuffles, const ShuffleStage *stage) {
    guint index = 0;
    g_ptr_array_find(shuffles->stages, stage, &index);
    return index + 1;
}

static void show_heading(View *view, const ShuffleStage *stage) {
    Screen *screen = view->canvas.screen;
    const Shuffles *shuffles = view->shuffles;
    if (view->drawn > 0)
        screen_gap(screen);
    if (view->drawn > 0 || view->choice->stage != NOT_CHOSEN || stage->round > 0) {
        if (view->drawn == 0)
            screen_line(screen, ROLE_STRONG, "  block %s, warp %u",
                        place_text(view->subject->grid, shuffles->block).text, shuffles->warp);
        if (view->choice->stage != NOT_CHOSEN || !stage_is_shuffle(stage))
            screen_put(screen, ROLE_STRONG, "  stage %u", stage_number(shuffles, stage));
        else
            screen_put(screen, ROLE_STRONG, "  round %u", stage->round + 1);
    } else {
        screen_put(screen, ROLE_STRONG, "  block %s, warp %u",
                   place_text(view->subject->grid, shuffles->block).text, shuffles->warp);
    }
    show_code(screen, view->subject, stage->place);
}

static void show_mask(Screen *screen, const ShuffleStage *stage) {
    g_autofree char *named = lanes_text(stage->mask), *present = lanes_text(stage->active);
    if (stage->mask != stage->active)
        screen_row(screen, "mask", "0x%08x: %s, but only %s came", stage->mask, named, present);
    else if (stage->mask != ALL_LANES)
        screen_row(screen, "mask", "0x%08x: %s", stage->mask, named);
    if (stage->width < WARP_SIZE)
        screen_row(screen, "width", "%u, so each %u lanes shuffle among themselves", stage->width,
                   stage->width);
}

/* The other source lines that a round's stages come from, if they are few. */
static void show_further_lines(const View *view, const ShuffleStage *const *stages, guint count) {
    Screen *screen = view->canvas.screen;
    for (guint i = 1; i < count; i++) {
        gboolean seen = FALSE;
        for (guint before = 0; before < i; before++)
            seen |= code_place_equal(stages[before]->place, stages[i]->place);
        if (!seen) {
            screen_put(screen, ROLE_DIM, "  %s", stage_name(stages[i]).text);
            show_code(screen, view->subject, stages[i]->place);
        }
    }
}

static LaneMask lanes_with_result(const ShuffleStage *stage) {
    return stage->was_combined ? stage->has_holds : stage->has_received;
}

static Word result_text(const ShuffleStage *stage, guint lane) {
    Scalar value;
    return stage_value(stage, ROW_HOLDS, lane, &value) ? scalar_text(value)
                                                       : word_printf("an undefined value");
}

/* The lanes that end with each of the most values taken in once. */
static LaneMask fullest_lanes(const ShuffleRound *round) {
    LaneMask fullest = 0;
    int most = 2;
    FOR_EACH_LANE (lane, lanes_with_result(round_last(round)) & ~round->repeats) {
        int count = LANE_COUNT(round->gathered[lane]);
        fullest = count > most ? LANE_BIT(lane) : fullest | (LaneMask)(count == most) << lane;
        most = MAX(most, count);
    }
    return fullest;
}

static gboolean is_scan(const ShuffleRound *round) {
    const ShuffleStage *last = round_last(round);
    FOR_EACH_LANE (lane, last->active) {
        guint start = lane / last->width * last->width;
        if (round->gathered[lane] != lane_range(start, lane - start + 1))
            return FALSE;
    }
    return !(round->repeats & last->active) && lanes_with_result(last) == last->active;
}

static char *combined_outcome(const ShuffleRound *round, LaneMask fullest) {
    const ShuffleStage *last = round_last(round);
    const char *noun = combine_noun(round->combine);
    if (is_scan(round))
        return g_strdup_printf("each lane ends with the %s of the lanes up to itself: a scan",
                               noun);
    guint first = FIRST_LANE(fullest);
    LaneMask alike = 0;
    FOR_EACH_LANE (lane, fullest)
        if (round->gathered[lane] == round->gathered[first] &&
            g_str_equal(result_text(last, lane).text, result_text(last, first).text))
            alike |= LANE_BIT(lane);
    g_autofree char *who = alike == ALL_LANES ? g_strdup("every lane") : lanes_text(alike);
    g_autofree char *whose = lanes_text(round->gathered[first]);
    return g_strdup_printf("%s end%s with %s, the %s of %s", who,
                           alike == ALL_LANES || LANE_COUNT(alike) == 1 ? "s" : "",
                           result_text(last, first).text, noun, whose);
}

/* What a round came to, in lower case, to g_free; NULL if there is no short way to say it. */
static char *round_outcome(const ShuffleRound *round) {
    const ShuffleStage *last = round_last(round);
    LaneMask fullest = fullest_lanes(round);
    if (round->combine != COMBINE_NONE && fullest)
        return combined_outcome(round, fullest);
    guint first = FIRST_LANE(last->active);
    gboolean broadcast = round->stages->len == 1 && last->has_received == last->active;
    FOR_EACH_LANE (lane, last->active)
        broadcast &= last->source[lane] == last->source[first];
    if (!broadcast)
        return NULL;
    return g_strdup_printf("every lane gets %s from lane %d",
                           scalar_text((Scalar){last->type, last->received[first]}).text,
                           last->source[first]);
}

static void show_outcome(Screen *screen, const ShuffleRound *round) {
    g_autofree char *outcome = round_outcome(round);
    if (!outcome)
        return;
    screen_gap(screen);
    screen_paragraph(screen, ROLE_PLAIN, 2, "%c%s.", g_ascii_toupper(outcome[0]), outcome + 1);
}

/* Closes the funnel's open line, and says what the lanes that it left out did. */
static void show_funnel_outcome(Screen *screen, const ShuffleRound *round) {
    const ShuffleStage *last = round_last(round);
    g_autofree char *lanes = lanes_text(round->gathered[0]);
    screen_wrap(screen, STAGE_LABEL_WIDTH);
    if (last->has_holds & LANE_BIT(0))
        screen_line(screen, ROLE_PLAIN, "    in lane 0: the %s of %s", combine_noun(round->combine),
                    lanes);
    else
        screen_line(screen, ROLE_WARNING, "    in lane 0: undefined");
    screen_gap(screen);
    guint top = g_bit_nth_msf(last->active, -1);
    const char *verb = round->combine == COMBINE_ADD ? "add too" : "do the same";
    screen_pad_to(screen, 2);
    screen_wrap(screen, 2);
    screen_put(screen, ROLE_PLAIN, "Drawn: what reaches lane 0.");
    if (last->combined != last->active)
        screen_end(screen);
    else if (last->kind == SYNC_XOR && fullest_lanes(round) == last->active &&
             round->gathered[0] == last->active)
        screen_line(screen, ROLE_PLAIN, " The rest %s; all end with the %s.", verb,
                    combine_noun(round->combine));
    else
        screen_line(screen, ROLE_PLAIN, " The rest %s; lane %u ends with %s.", verb, top,
                    result_text(last, top).text);
}

static LaneMask lanes_reading_absent(const ShuffleStage *stage) {
    LaneMask blind = 0;
    FOR_EACH_LANE (lane, stage->active)
        blind |= (LaneMask) !(stage->active & stage->mask & LANE_BIT(stage->source[lane])) << lane;
    return blind;
}

/* Those for which the table's sum does not add up, as an `if` kept them out of it. */
static LaneMask lanes_leaving_out(const ShuffleStage *stage) {
    LaneMask lanes = 0;
    FOR_EACH_LANE (lane, stage->has_holds & ~stage->combined) {
        Scalar sent = {stage->type, stage->sent[lane]}, got = {stage->type, stage->received[lane]};
        if (stage->combine != COMBINE_NONE &&
            scalar_combine(stage->combine, sent, got).bits != sent.bits)
            lanes |= LANE_BIT(lane);
    }
    return lanes;
}

static void show_shuffles(View *view, const ShuffleRound *round, guint first, guint count) {
    Screen *screen = view->canvas.screen;
    const ShuffleStage *const *stages = (const ShuffleStage *const *)round->stages->pdata + first;
    gboolean whole = count == round->stages->len;
    show_heading(view, stages[0]);
    show_further_lines(view, stages, count);
    show_mask(screen, stages[0]);
    if (whole && !view->choice->all && round_is_funnel(round)) {
        funnel_draw(&view->canvas, round);
        show_funnel_outcome(screen, round);
        view->funnelled = TRUE;
    } else {
        stages_draw_table(&view->canvas, stages, count, WARP_SIZE);
        for (guint i = 0; i < count && !view->choosy; i++)
            view->choosy = lanes_leaving_out(stages[i]) ? stages[i] : NULL;
        if (whole)
            show_outcome(screen, round);
    }
    for (guint i = 0; i < count && !view->blind; i++)
        view->blind = lanes_reading_absent(stages[i]) ? stages[i] : NULL;
    view->drawn += count;
}

static void show_stages(View *view, const ShuffleRound *round, guint first, guint count) {
    if (stage_is_shuffle(round_stage(round, 0))) {
        show_shuffles(view, round, first, count);
        return;
    }
    for (guint i = first; i < first + count; i++, view->drawn++) {
        show_heading(view, round_stage(round, i));
        show_mask(view->canvas.screen, round_stage(round, i));
        vote_draw(&view->canvas, round_stage(round, i));
    }
}

static void show_round(View *view, const ShuffleRound *round) {
    guint room = !view->choice->all                     ? MOST_DRAWN_STAGES
                 : view->drawn + 1 < MOST_STAGES_OF_ALL ? MOST_STAGES_OF_ALL - view->drawn
                                                        : 1;
    guint count = MIN(round->stages->len, room);
    show_stages(view, round, 0, count);
    if (count == round->stages->len)
        return;
    view->left_out = round_stage(round, count);
    screen_gap(view->canvas.screen);
    screen_paragraph(view->canvas.screen, ROLE_DIM, 2, "Drawn: %u of this round's %s stages.",
                     count, COUNT(round->stages->len));
}

/* Without a choice: the first round of shuffles, and the votes that lead up to it. */
static guint rounds_to_draw(const View *view) {
    const Shuffles *shuffles = view->shuffles;
    guint count = 0, stages = 0;
    for (gboolean more = TRUE; more && count < shuffles->rounds->len;) {
        const ShuffleRound *round = shuffles_round(shuffles, count++);
        stages += round->stages->len;
        more = view->choice->all ? stages < MOST_STAGES_OF_ALL
                                 : !stage_is_shuffle(round_last(round)) && stages <= 2;
    }
    return count;
}

static void list_round(const View *view, guint index) {
    const ShuffleRound *round = shuffles_round(view->shuffles, index);
    const ShuffleStage *first = round_stage(round, 0);
    guint count = round->stages->len;
    g_autofree char *outcome = stage_is_shuffle(first) ? round_outcome(round) : NULL;
    Screen *screen = view->canvas.screen;
    screen_label(screen, ROLE_DIM, word_printf("round %u", index + 1).text);
    screen_put(screen, ROLE_PLAIN, "line %d", first->place.line);
    if (first->mask != ALL_LANES)
        screen_put(screen, ROLE_PLAIN, ", mask 0x%08x", first->mask);
    if (outcome)
        screen_line(screen, ROLE_PLAIN, ": %s", outcome);
    else
        screen_line(screen, ROLE_PLAIN, ": %s %s%s", COUNT(count),
                    stage_is_shuffle(first) ? "shuffle" : "vote", PLURAL(count));
}

static void list_rounds(const View *view, guint first) {
    guint count = view->shuffles->rounds->len, end = MIN(count, first + MOST_LISTED_ROUNDS);
    for (guint index = first; index < end; index++)
        list_round(view, index);
    if (end < count)
        screen_row(view->canvas.screen, "", "and so on, to round %s", COUNT(count));
}

static void show_key(const View *view) {
    const Canvas *canvas = &view->canvas;
    g_autoptr(GString) key = g_string_new(NULL);
    if (canvas->sources)
        g_string_append_printf(key, " ← is the lane that it reads%s.",
                               canvas->own ? ": its own, if the other would be out of range" : "");
    if (view->choosy)
        g_string_append_printf(key, " Not all use what they get: see lane %d in %s.",
                               FIRST_LANE(lanes_leaving_out(view->choosy)),
                               stage_name(view->choosy).text);
    if (canvas->inactive)
        g_string_append(key, " ·\u00a0took no part.");
    if (canvas->rounded)
        g_string_append(key, " Fractions are rounded to fit.");
    if (key->len > 0)
        screen_paragraph(canvas->screen, ROLE_DIM, 2, "%s", key->str + 1);
}

static void show_legend(const View *view) {
    Screen *screen = view->canvas.screen;
    if (view->blind) {
        guint lane = FIRST_LANE(lanes_reading_absent(view->blind));
        guint source = view->blind->source[lane];
        screen_paragraph(
            screen, ROLE_WARNING, 2, "? is undefined: in %s, lane %u read lane %u, which %s.",
            stage_name(view->blind).text, lane, source,
            view->blind->mask & LANE_BIT(source) ? "was not running" : "is outside the mask");
    } else if (view->canvas.undefined) {
        screen_paragraph(screen, ROLE_WARNING, 2, "? is undefined: nothing had set it.");
    }
    show_key(view);
    if (view->shuffles->cut_short)
        screen_paragraph(screen, ROLE_DIM, 2, "Only this warp's first %s stages were followed.",
                         COUNT(SHUFFLES_MOST_STAGES));
}

static void suggest_next(const View *view, guint next_round, GString *next) {
    const Shuffles *shuffles = view->shuffles;
    const ShufflesChoice *choice = view->choice;
    Word round = choice->round == NOT_CHOSEN ? word_printf("%s", "")
                                             : word_printf(" round=%d", (int)choice->round + 1);
    if (!choice->all && (view->funnelled || view->left_out))
        suggest(next, "shuffles all%s%s", round.text, choice->warp);
    if (view->left_out)
        suggest(next, "shuffles stage=%u%s", stage_number(shuffles, view->left_out), choice->warp);
    if (choice->stage != NOT_CHOSEN && choice->stage + 1 < shuffles->stages->len)
        suggest(next, "shuffles stage=%d%s", (int)choice->stage + 2, choice->warp);
    if (next_round < shuffles->rounds->len)
        suggest(next, "shuffles round=%u%s", next_round + 1, choice->warp);
    int warp = g_bit_nth_lsf(shuffles->busy_warps, (int)shuffles->warp);
    if (warp >= 0 && shuffles->block == 0)
        suggest(next, "shuffles warp=%d", warp);
    else if (warp >= 0)
        suggest(next, "shuffles block=%s warp=%d",
                place_text(view->subject->grid, shuffles->block).text, warp);
    if (view->blind)
        suggest(next, "explain undefined-lane");
    else if (next->len == 0)
        suggest(next, "partials");
}

void shuffles_show(Screen *screen, const Subject *subject, const Shuffles *shuffles,
                   const ShufflesChoice *choice, GString *next) {
    View view = {
        .canvas.screen = screen, .subject = subject, .shuffles = shuffles, .choice = choice};
    guint end = shuffles->rounds->len;
    if (choice->stage != NOT_CHOSEN) {
        const ShuffleStage *stage = g_ptr_array_index(shuffles->stages, choice->stage);
        const ShuffleRound *round = shuffles_round(shuffles, stage->round);
        guint index = 0;
        g_ptr_array_find(round->stages, stage, &index);
        show_stages(&view, round, index, 1);
    } else {
        end = choice->round == NOT_CHOSEN ? rounds_to_draw(&view) : choice->round + 1;
        for (guint index = MAX(choice->round, 0); index < end; index++)
            show_round(&view, shuffles_round(shuffles, index));
    }
    if (!view.funnelled)
        screen_gap(screen);
    show_legend(&view);
    list_rounds(&view, end);
    suggest_next(&view, end, next);
}

static json_t *row_json(const ShuffleStage *stage, StageRow row) {
    json_t *list = json_array();
    Scalar value;
    for (guint lane = 0; lane < WARP_SIZE; lane++)
        json_array_append_new(list, stage_value(stage, row, lane, &value) ? scalar_json(value)
                                                                          : json_null());
    return list;
}

static json_t *stage_json(const ShuffleStage *stage) {
    json_t *object =
        json_pack("{ss sI sI si si ss so so so so}", "op", sync_kind_word(stage->kind), "mask",
                  (json_int_t)stage->mask, "active", (json_int_t)stage->active, "width",
                  stage->width, "round", stage->round + 1, "type", scalar_type_name(stage->type),
                  "sent", row_json(stage, ROW_SENT), "source", row_json(stage, ROW_SOURCE),
                  "received", row_json(stage, ROW_RECEIVED), "holds", row_json(stage, ROW_HOLDS));
    place_to_json(object, stage->place);
    return object;
}

void shuffles_to_json(json_t *object, const Shuffles *shuffles, const ShufflesChoice *choice) {
    json_t *stages = json_array();
    for (guint i = 0; i < shuffles->stages->len; i++) {
        const ShuffleStage *stage = g_ptr_array_index(shuffles->stages, i);
        if ((choice->stage == NOT_CHOSEN || choice->stage == i) &&
            (choice->round == NOT_CHOSEN || choice->round == stage->round))
            json_array_append_new(stages, stage_json(stage));
    }
    json_object_set_new(object, "block", json_integer((json_int_t)shuffles->block));
    json_object_set_new(object, "warp", json_integer(shuffles->warp));
    json_object_set_new(object, "stages", stages);
    json_object_set_new(object, "complete", json_boolean(!shuffles->cut_short));
}
