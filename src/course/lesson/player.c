/* player.c - the order of play, and the workspace as it was at the start of each step.
 * Going back restores such a snapshot. Going forward past steps not yet played (to resume, or by
 * `goto`) runs them unseen with their model answers, so only a step's number is ever saved. */
#include "base/error.h"
#include "course/lesson/catalog.h"
#include "course/lesson/draw.h"
#include "course/lesson/prompt.h"
#include "view/json.h"
#include "view/numbers.h"

Move player_note(Player *player, Outcome outcome, GError *error) {
    g_autoptr(GError) problem = error;
    if (outcome == OUTCOME_OK)
        return MOVE_ON;
    if (player->typed) {
        player->derailed = TRUE;
        screen_gap(player->screen);
        screen_paragraph(player->screen, ROLE_WARNING, 2,
                         "That did not go as the lesson expects, perhaps because of your own "
                         "commands. `repeat` plays this step without them.");
        return MOVE_ON;
    }
    player->result.outcome = MAX(player->result.outcome, outcome);
    if (outcome == OUTCOME_REFUSED) {
        player->error = g_steal_pointer(&problem);
        return MOVE_LEAVE;
    }
    screen_paragraph(player->screen, ROLE_WARNING, 2, "%s", problem->message);
    return MOVE_ON;
}

void player_mark(Player *player, const Part *part, gboolean right) {
    if (!g_hash_table_contains(player->marks, part) || (right && part->kind == PART_TASK))
        g_hash_table_insert(player->marks, (gpointer)part, GINT_TO_POINTER(right));
}

/* A question or task follows at once on the text that puts it. */
static gboolean needs_gap(const Part *previous, const Part *part) {
    if (part->quiet || part->kind == PART_QUESTION || part->kind == PART_TASK)
        return FALSE;
    return passage_needs_gap(previous ? previous->passage : NULL, part->passage);
}

/* About how many lines the part takes; 0 if nothing should come between it and the one before. */
static int lines_of_part(const Player *player, const Part *part, const Part *previous) {
    enum {
        OUTPUT_LINES = 10
    };
    gboolean explains = part->kind == PART_TEXT && previous && previous->kind != PART_TEXT;
    if (part->quiet || explains || part->kind == PART_QUESTION || part->kind == PART_TASK)
        return 0;
    g_autoptr(Screen) trial = screen_new_buffer(screen_width(player->screen));
    passage_draw(trial, part->passage);
    return (int)screen_lines(trial) + (part->kind == PART_COMMANDS ? OUTPUT_LINES : 1);
}

static Move play_part(Player *player, const Part *part, const Part *previous) {
    const char *asked = previous ? previous->passage->text->str : "";
    GError *error = NULL;
    int lines = lines_of_part(player, part, previous);
    Move move = lines > 0 ? prompt_if_full(player, lines) : MOVE_ON;
    if (move != MOVE_ON)
        return move;
    if (needs_gap(previous, part))
        screen_gap(player->screen);
    if (part->kind == PART_QUESTION)
        return question_play(player, part, asked);
    if (part->kind == PART_TASK)
        return task_play(player, part, asked);
    if (part->kind == PART_TEXT) {
        passage_draw(player->screen, part->passage);
        stage_emit(&player->stage, "text",
                   json_pack("{s:o}", "text", json_from_text(part->passage->text->str)));
        return MOVE_ON;
    }
    Outcome outcome = stage_run(&player->stage, part, TRUE, &error);
    return player_note(player, outcome, error);
}

static Move play_step(Player *player) {
    const Lesson *lesson = player->stage.lesson;
    const Step *step = lesson_step(lesson, player->result.step);
    draw_step_rule(player->screen, lesson, player->result.step);
    stage_emit(&player->stage, "step",
               json_pack("{s:i, s:i, s:o}", "step", player->result.step + 1, "steps",
                         lesson->steps->len, "title", json_from_text(step->title)));
    for (guint i = 0; i < step->parts->len; i++) {
        Move move = play_part(player, step->parts->pdata[i], i ? step->parts->pdata[i - 1] : NULL);
        if (move != MOVE_ON)
            return move;
    }
    return prompt_step_end(player);
}

static gboolean pass_over_step(Player *player, const Step *step) {
    for (guint i = 0; i < step->parts->len; i++) {
        GError *error = NULL;
        if (stage_pass_over(&player->stage, step->parts->pdata[i], &error) == OUTCOME_REFUSED) {
            player->typed = FALSE;
            return player_note(player, OUTCOME_REFUSED, error) == MOVE_ON;
        }
        g_clear_error(&error);
    }
    return TRUE;
}

/* Makes the workspace that of the target step's start. `snapshots` has one for each step so far. */
static gboolean rewind_to_target(Player *player, GPtrArray *snapshots) {
    gboolean afresh = player->derailed || player->target >= snapshots->len;
    g_ptr_array_set_size(snapshots, afresh ? 1 : (int)player->target + 1);
    player->typed = player->typed && snapshots->len > 1;
    player->derailed = FALSE;
    workspace_free(player->stage.workspace);
    player->stage.workspace = workspace_copy(snapshots->pdata[snapshots->len - 1]);
    while (snapshots->len <= player->target) {
        if (!pass_over_step(player, lesson_step(player->stage.lesson, snapshots->len - 1)))
            return FALSE;
        g_ptr_array_add(snapshots, workspace_copy(player->stage.workspace));
    }
    return TRUE;
}

/* Returns whether it is worth trying again. */
static gboolean save_progress(const Player *player, guint step) {
    g_autoptr(GError) error = NULL;
    if (lessons_save_step(player->stage.lesson, step, &error))
        return TRUE;
    screen_paragraph(player->screen, ROLE_WARNING, 2, "Your progress cannot be saved: %s",
                     error->message);
    return FALSE;
}

static void play_steps(Player *player) {
    g_autoptr(GPtrArray) snapshots = g_ptr_array_new_with_free_func((GDestroyNotify)workspace_free);
    g_ptr_array_add(snapshots, workspace_copy(player->stage.workspace));
    gboolean saving = !player->all;
    for (Move move = MOVE_JUMP; move != MOVE_LEAVE; move = play_step(player)) {
        if (move == MOVE_JUMP && !rewind_to_target(player, snapshots))
            return;
        if (move == MOVE_ON)
            g_ptr_array_add(snapshots, workspace_copy(player->stage.workspace));
        guint step = snapshots->len - 1;
        saving = saving && save_progress(player, step);
        player->result.finished = step == player->stage.lesson->steps->len;
        if (player->result.finished)
            return;
        player->result.step = step;
    }
}

static void show_marks(const Player *player, PartKind kind, const char *what) {
    guint met = 0, right = 0;
    GHashTableIter marks;
    gpointer part, mark;
    g_hash_table_iter_init(&marks, player->marks);
    while (g_hash_table_iter_next(&marks, &part, &mark)) {
        met += ((const Part *)part)->kind == kind;
        right += ((const Part *)part)->kind == kind && mark;
    }
    if (met > 0)
        screen_put(player->screen, ROLE_PLAIN, " %s: %u of %u.", what, right, met);
}

static void show_ending(const Player *player) {
    Screen *screen = player->screen;
    const Lesson *lesson = player->stage.lesson;
    screen_gap(screen);
    screen_pad_to(screen, 2);
    screen_wrap(screen, 2);
    if (!player->result.finished) {
        screen_line(screen, ROLE_DIM, "Left %s at step %u of %u. `lesson` takes it up there.",
                    lesson->name, player->result.step + 1, lesson->steps->len);
        return;
    }
    screen_put(screen, ROLE_GOOD, "✓ Finished %s.", lesson->name);
    if (!player->all) {
        show_marks(player, PART_QUESTION, "Predictions right");
        show_marks(player, PART_TASK, "Tasks solved");
    }
    screen_end(screen);
}

gboolean lesson_offer(const LessonHost *host, Workspace *workspace, const char *invitation,
                      const char *name) {
    g_autofree char *prompt = g_strdup_printf("  %s %s? [Y/n] ", invitation, name);
    g_autofree char *clean = text_clean(prompt);
    g_autofree char *reply = host->read_line(clean, workspace, host->data);
    return reply && (!*g_strstrip(reply) || g_ascii_tolower(*reply) == 'y' ||
                     g_ascii_strcasecmp(reply, "next") == 0);
}

/* Names the next lesson, and lets someone at a terminal go straight on to it. */
static char *offer_next(const Player *player) {
    const LessonHost *host = player->stage.host;
    g_autofree char *next = lessons_next(player->stage.lesson);
    if (!next || player->all)
        return NULL;
    if (!host->interactive) {
        screen_next(player->screen, "lesson %s · lesson list", next);
        return NULL;
    }
    gboolean yes = lesson_offer(host, player->stage.workspace, "Go on to the next lesson,", next);
    return yes ? lessons_find(next, NULL) : NULL;
}

PlayResult lesson_play(const Lesson *lesson, const LessonHost *host, const PlayOptions *options,
                       GError **error) {
    g_autoptr(GHashTable) marks = g_hash_table_new(NULL, NULL);
    Player player = {.stage = {lesson, host, workspace_new(host->settings)},
                     .screen = host->screen,
                     .all = options->all,
                     .target = options->first_step,
                     .lines_read = screen_lines(host->screen),
                     .marks = marks};
    play_steps(&player);
    if (player.error)
        g_propagate_error(error, player.error);
    else if (!player.result.then)
        show_ending(&player);
    if (player.result.finished)
        player.result.then = offer_next(&player);
    workspace_free(player.stage.workspace);
    return player.result;
}
