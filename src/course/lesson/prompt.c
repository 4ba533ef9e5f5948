/* prompt.c - what the student types: one of the lesson's own words, a guess, or any command. */
#include "course/lesson/prompt.h"
#include "base/interrupt.h"
#include "course/lesson/answer.h"
#include "course/lesson/catalog.h"
#include "course/lesson/draw.h"
#include "view/json.h"
#include "view/numbers.h"
#include "view/prose.h"

#include <string.h>

typedef enum {
    SAID_ENTER,
    SAID_NEXT,
    SAID_SKIP,
    SAID_HINT,
    SAID_SOLUTION,
    SAID_BACK,
    SAID_REPEAT,
    SAID_RESTART,
    SAID_STEPS,
    SAID_GOTO,
    SAID_HELP,
    SAID_QUIT,
    SAID_LESSON,
    SAID_OTHER,
} Said;

static const struct {
    const char *word;
    Said said;
    const char *help; /* NULL for a second spelling */
} words[] = {
    {"next", SAID_NEXT, "go on, as Enter does; at a task, check your work"},
    {"back", SAID_BACK, "the step before, with the workspace as it was then"},
    {"repeat", SAID_REPEAT, "this step again, without what you have changed in it"},
    {"hint", SAID_HINT, "a nudge; ask again for a stronger one"},
    {"solution", SAID_SOLUTION, "show the answer and go on"},
    {"skip", SAID_SKIP, "go past a task without seeing its answer"},
    {"steps", SAID_STEPS, "list this lesson's steps"},
    {"goto", SAID_GOTO, "jump to a step: goto 3"},
    {"restart", SAID_RESTART, "start this lesson again"},
    {"quit", SAID_QUIT, "leave; `lesson` brings you back to this step"},
    {"", SAID_ENTER, NULL},
    {"check", SAID_NEXT, NULL},
    {"continue", SAID_NEXT, NULL},
    {"prev", SAID_BACK, NULL},
    {"previous", SAID_BACK, NULL},
    {"exit", SAID_QUIT, NULL},
    {"q", SAID_QUIT, NULL},
    {"help", SAID_HELP, NULL},
    {"?", SAID_HELP, NULL},
    {"lesson", SAID_LESSON, NULL},
};

typedef struct {
    Said said;
    char *text;
    char *word;       /* its first, in lower case */
    const char *rest; /* in `text` */
} Line;

static void line_clear(Line *line) {
    g_free(line->text);
    g_free(line->word);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Line, line_clear)

static void say(const Player *player, const char *text) {
    screen_pad_to(player->screen, 2);
    screen_wrap(player->screen, 2);
    view_inline(player->screen, ROLE_DIM, text);
    screen_end(player->screen);
}

/* At a terminal, Ctrl-C drops the line and nothing more. NULL at the end of input. */
static char *read_text(const Player *player, const char *prompt) {
    const LessonHost *host = player->stage.host;
    for (;;) {
        char *text = host->read_line(prompt, player->stage.workspace, host->data);
        if (text || !host->interactive || !interrupt_pending())
            return text;
        say(player, "`quit` leaves the lesson.");
    }
}

static Line read_line(Player *player, const char *prompt) {
    player->lines_read = screen_lines(player->screen);
    const LessonHost *host = player->stage.host;
    Line line = {.said = SAID_QUIT, .text = read_text(player, prompt)};
    if (!line.text)
        return line;
    g_strstrip(line.text);
    if (!host->interactive)
        screen_line(player->screen, ROLE_DIM, "%s%s", prompt, line.text);
    size_t length = strcspn(line.text, " \t;");
    line.word = g_ascii_strdown(line.text, (gssize)length);
    line.rest = line.text + length + strspn(line.text + length, " \t;");
    line.said = SAID_OTHER;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        gboolean takes_more = words[i].said == SAID_GOTO || words[i].said == SAID_LESSON;
        if (strcmp(line.word, words[i].word) == 0 && (takes_more || !*line.rest))
            line.said = words[i].said;
    }
    return line;
}

static void show_choices(const Player *player, const char *choices) {
    screen_gap(player->screen);
    say(player, choices);
}

static void show_help(const Player *player) {
    for (size_t i = 0; words[i].help; i++) {
        screen_label(player->screen, ROLE_COMMAND, words[i].word);
        screen_line(player->screen, ROLE_PLAIN, "%s", words[i].help);
    }
    show_choices(player, "Every other command works too, on the lesson's own workspace: try print, "
                         "arrays, source, threads or help launch.");
}

static void show_steps(const Player *player) {
    const Lesson *lesson = player->stage.lesson;
    for (guint i = 0; i < lesson->steps->len; i++) {
        gboolean here = i == player->result.step;
        screen_line(player->screen, here ? ROLE_STRONG : ROLE_PLAIN, "  %s%3u  %s",
                    here ? "▸" : " ", i + 1, lesson_step(lesson, i)->title);
    }
}

static Move jump(Player *player, guint step) {
    player->target = step;
    return MOVE_JUMP;
}

static Move go_to(Player *player, const char *number) {
    guint64 step;
    if (g_ascii_string_to_unsigned(number, 10, 1, player->stage.lesson->steps->len, &step, NULL))
        return jump(player, step - 1);
    say(player, "Give goto one of these numbers:");
    show_steps(player);
    return MOVE_STAY;
}

static Move run_typed(Player *player, const Line *line) {
    const LessonHost *host = player->stage.host;
    player->typed = TRUE;
    host->run_typed(line->text, player->stage.workspace, host->data);
    return MOVE_STAY;
}

/* `lesson NAME` changes lesson, where running it would play one inside the other. */
static Move change_lesson(Player *player, const Line *line) {
    if (!*line->rest)
        return jump(player, player->result.step);
    player->result.then = catalog_find(line->rest, NULL);
    return player->result.then ? MOVE_LEAVE : run_typed(player, line);
}

/* What a line means at any of the prompts. */
static Move obey(Player *player, const Line *line) {
    guint step = player->result.step;
    switch (line->said) {
    case SAID_BACK:
        return jump(player, step > 0 ? step - 1 : 0);
    case SAID_REPEAT:
        return jump(player, step);
    case SAID_RESTART:
        return jump(player, 0);
    case SAID_GOTO:
        return go_to(player, line->rest);
    case SAID_STEPS:
        show_steps(player);
        return MOVE_STAY;
    case SAID_HELP:
        show_help(player);
        return MOVE_STAY;
    case SAID_QUIT:
        return MOVE_LEAVE;
    case SAID_LESSON:
        return change_lesson(player, line);
    case SAID_OTHER:
        return run_typed(player, line);
    default:
        say(player, "Nothing is being asked just now. Enter goes on.");
        return MOVE_STAY;
    }
}

static void give_hint(const Player *player, const Part *part, guint *given) {
    if (*given == part->hints->len) {
        say(player, *given ? "That was the last hint. `solution` shows the answer."
                           : "There is no hint for this one. `solution` shows the answer.");
        return;
    }
    const Aside *hint = g_ptr_array_index(part->hints, (*given)++);
    const Passage *first = g_ptr_array_index(hint->passages, 0);
    draw_aside(player->screen, hint);
    stage_emit(&player->stage, "hint",
               json_pack("{s:o}", "text", json_from_text(first->text->str)));
    if (*given < part->hints->len)
        say(player, "`hint` again says more.");
}

static void mark(Player *player, const Part *part, gboolean right) {
    if (!g_hash_table_contains(player->marks, part) || (right && part->kind == PART_TASK))
        g_hash_table_insert(player->marks, (gpointer)part, GINT_TO_POINTER(right));
}

static void show_verdict(const Player *player, const Part *question, const json_t *truth,
                         const json_t *guess, gboolean right) {
    Screen *screen = player->screen;
    g_autofree char *answer = answer_text(truth), *said = guess ? answer_text(guess) : NULL;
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
        mark(player, question, right);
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
    say(player, advice);
    return MOVE_STAY;
}

static gboolean is_command(const Player *player, const Line *line) {
    return player->stage.host->is_command(line->word) || strstr(line->text, "<<<") ||
           g_str_has_prefix(line->text, "__") || line->text[0] == '#';
}

Move prompt_question(Player *player, const Part *question, const char *asked) {
    stage_emit(&player->stage, "question", json_pack("{s:o}", "text", json_from_text(asked)));
    Move move = player->all ? reveal(player, question, NULL) : MOVE_STAY;
    gboolean nudged = FALSE;
    for (guint hints = 0; move == MOVE_STAY;) {
        g_auto(Line) line = read_line(player, "answer> ");
        if (line.said == SAID_ENTER && !nudged)
            say(player,
                "Have a guess: a wrong one teaches the most. Enter again shows the answer.");
        else if (line.said == SAID_HINT)
            give_hint(player, question, &hints);
        else if (line.said <= SAID_SOLUTION)
            move = reveal(player, question, NULL);
        else if (line.said == SAID_OTHER && !is_command(player, &line))
            move = take_guess(player, question, line.text);
        else
            move = obey(player, &line);
        nudged = nudged || line.said == SAID_ENTER;
    }
    return move;
}

static void close_task(Player *player, const Part *task, gboolean solved) {
    mark(player, task, solved);
    stage_emit(&player->stage, solved ? "solved" : "given", json_object());
}

static Move give_solution(Player *player, const Part *task, gboolean shown) {
    GError *error = NULL;
    if (shown) {
        screen_gap(player->screen);
        screen_paragraph(player->screen, ROLE_STRONG, 2, "%s",
                         task->solution->len ? "One answer:" : "This task comes with no answer.");
    }
    Outcome outcome = stage_solve(&player->stage, task, shown, &error);
    if (player->all && outcome == OUTCOME_OK && task->solution->len > 0)
        outcome = stage_confirm(&player->stage, task, &error);
    close_task(player, task, FALSE);
    return player_note(player, outcome, error);
}

static Move check_task(Player *player, const Part *task, gboolean explain) {
    if (stage_meets_goal(&player->stage, task, explain)) {
        screen_gap(player->screen);
        screen_line(player->screen, ROLE_GOOD, "  ✓ Solved.");
        close_task(player, task, TRUE);
        return MOVE_ON;
    }
    player->typed |= explain; /* the failing case is in the workspace now */
    stage_emit(&player->stage, "unsolved", json_object());
    show_choices(player, explain ? "Not solved yet. Try again · hint · solution · skip"
                                 : "Not solved yet. Enter shows why · hint · solution · skip");
    return MOVE_STAY;
}

Move prompt_task(Player *player, const Part *task, const char *asked) {
    stage_emit(&player->stage, "task", json_pack("{s:o}", "text", json_from_text(asked)));
    if (player->all)
        return give_solution(player, task, TRUE);
    show_choices(player, "Type any commands · Enter checks your work · hint · solution · skip");
    Move move = MOVE_STAY;
    for (guint hints = 0; move == MOVE_STAY;) {
        g_auto(Line) line = read_line(player, "task> ");
        if (line.said <= SAID_NEXT)
            move = check_task(player, task, TRUE);
        else if (line.said == SAID_HINT)
            give_hint(player, task, &hints);
        else if (line.said <= SAID_SOLUTION)
            move = give_solution(player, task, line.said == SAID_SOLUTION);
        else if ((move = obey(player, &line)) == MOVE_STAY && line.said == SAID_OTHER)
            move = check_task(player, task, FALSE);
    }
    return move;
}

static Move wait_for_enter(Player *player, const char *choices) {
    show_choices(player, choices);
    Move move = MOVE_STAY;
    while (move == MOVE_STAY) {
        g_auto(Line) line = read_line(player, "lesson> ");
        move = line.said <= SAID_SKIP ? MOVE_ON : obey(player, &line);
    }
    return move;
}

Move prompt_if_full(Player *player, int lines) {
    enum {
        PROMPT_LINES = 3,
        FEW_LINES = 6
    };
    int unread = (int)(screen_lines(player->screen) - player->lines_read);
    int room = screen_height(player->screen) - PROMPT_LINES;
    gboolean is_watched = !player->all && player->stage.host->interactive && room > 0;
    return is_watched && unread > FEW_LINES && unread + lines > room
               ? wait_for_enter(player, "Enter shows the rest of this step")
               : MOVE_ON;
}

Move prompt_step_end(Player *player) {
    if (player->all)
        return MOVE_ON;
    gboolean is_last = player->result.step + 1 == player->stage.lesson->steps->len;
    return wait_for_enter(player, is_last
                                      ? "Enter finishes · back · repeat · quit · or any command"
                                      : "Enter goes on · back · repeat · quit · or any command");
}
