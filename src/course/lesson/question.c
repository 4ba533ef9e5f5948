/* question.c - the student guesses first. Then the question's commands run, and give the answer. */
#include "course/lesson/answer.h"
#include "course/lesson/draw.h"
#include "course/lesson/prompt.h"
#include "view/json.h"
#include "view/numbers.h"

#include <string.h>

static void show_verdict(const Player *player, const Part *question, const json_t *truth,
                         const json_t *guess, gboolean right) {
    Screen *screen = player->screen;
    g_autofree char *said = guess ? answer_text(guess) : NULL;
    g_autofree char *answer =
        question->answer_kind == ANSWER_ABOUT && json_is_number(truth)
            ? g_strconcat("about ", number_rough(json_number_value(truth)).text, NULL)
            : answer_text(truth);
    screen_gap(screen);
    if (!guess)
        screen_paragraph(screen, ROLE_STRONG, 2, "The answer is %s.", answer);
    else if (right)
        screen_paragraph(screen, ROLE_GOOD, 2, "✓ %s: %s.",
                         strcmp(answer, said) == 0 ? "Right" : "Near enough", answer);
    else
        screen_paragraph(screen, ROLE_WARNING, 2, "✗ Not quite: the answer is %s.", answer);
    for (guint i = 0; guess && !right && i < question->replies->len; i++) {
        const Aside *reply = g_ptr_array_index(question->replies, i);
        g_autoptr(json_t) foreseen = answer_read(reply->guess);
        if (foreseen && answer_agrees(question->answer_kind, foreseen, guess))
            draw_aside(screen, reply);
    }
}

/* Runs the question for all to see. `guess` may be NULL. */
static Move reveal(Player *player, const Part *question, json_t *guess) {
    GError *error = NULL;
    g_autoptr(json_t) truth = NULL;
    Outcome outcome = stage_answer(&player->stage, question, TRUE, &truth, &error);
    if (truth) {
        gboolean right = answer_agrees(question->answer_kind, truth, guess);
        show_verdict(player, question, truth, guess, right);
        player_mark(player, question, right);
        stage_emit(&player->stage, "answer",
                   json_pack("{s:O, s:O?, s:b}", "answer", truth, "guess", guess, "right", right));
    }
    return player_note(player, outcome, error);
}

/* A slip such as "yes" for a number should not use up the question, so it is tried unseen first. */
static Move take_guess(Player *player, const Part *question, const char *text) {
    g_autoptr(Workspace) copy = workspace_copy(player->stage.workspace);
    Stage trial = {player->stage.lesson, player->stage.host, copy};
    g_autoptr(json_t) truth = NULL;
    g_autoptr(json_t) guess = answer_read(text);
    stage_answer(&trial, question, FALSE, &truth, NULL);
    if (!truth || answer_is_comparable(truth, guess))
        return reveal(player, question, guess);
    g_autofree char *advice = g_strdup_printf(
        "Answer with %s, or type a command. `next` shows the answer.", answer_form(truth));
    prompt_say(player, advice);
    return MOVE_STAY;
}

static gboolean is_command(const Player *player, const Line *line) {
    return player->stage.host->is_command(line->word) || strstr(line->text, "<<<") ||
           g_str_has_prefix(line->text, "__") || line->text[0] == '#';
}

Move question_play(Player *player, const Part *question, const char *asked) {
    stage_emit(&player->stage, "question", json_pack("{s:o}", "text", json_from_text(asked)));
    Move move = player->all ? reveal(player, question, NULL) : MOVE_STAY;
    gboolean encouraged = FALSE;
    for (guint hints = 0; move == MOVE_STAY;) {
        g_auto(Line) line = prompt_read(player, "answer> ");
        if (line.said == SAID_ENTER && !encouraged) {
            prompt_say(player,
                       "Have a guess: a wrong one teaches the most. Enter again shows the answer.");
            encouraged = TRUE;
        } else if (line.said == SAID_HINT) {
            prompt_give_hint(player, question, &hints);
        } else if (line_goes_on(&line) || line.said == SAID_SOLUTION) {
            move = reveal(player, question, NULL);
        } else if (line.said == SAID_OTHER && !is_command(player, &line)) {
            move = take_guess(player, question, line.text);
        } else {
            move = prompt_obey(player, &line);
        }
    }
    return move;
}
