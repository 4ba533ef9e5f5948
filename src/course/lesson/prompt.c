/* prompt.c - what the student types: one of the lesson's own words, or any command. */
#include "course/lesson/prompt.h"
#include "base/interrupt.h"
#include "course/lesson/catalog.h"
#include "course/lesson/draw.h"
#include "view/json.h"
#include "view/numbers.h"
#include "view/prose.h"

#include <string.h>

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

gboolean line_goes_on(const Line *line) {
    return line->said == SAID_ENTER || line->said == SAID_NEXT || line->said == SAID_SKIP;
}

void line_clear(Line *line) {
    g_free(line->text);
    g_free(line->word);
}

void prompt_say(const Player *player, const char *text) {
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
        prompt_say(player, "`quit` leaves the lesson.");
    }
}

Line prompt_read(Player *player, const char *prompt) {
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

void prompt_show_choices(const Player *player, const char *choices) {
    screen_gap(player->screen);
    prompt_say(player, choices);
}

static void show_help(const Player *player) {
    for (size_t i = 0; words[i].help; i++) {
        screen_label(player->screen, ROLE_COMMAND, words[i].word);
        screen_line(player->screen, ROLE_PLAIN, "%s", words[i].help);
    }
    prompt_show_choices(player,
                        "Every other command works too, on the lesson's own workspace: try print, "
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
    prompt_say(player, "Give goto one of these numbers:");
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
    player->result.then = lessons_find(line->rest, NULL);
    return player->result.then ? MOVE_LEAVE : run_typed(player, line);
}

Move prompt_obey(Player *player, const Line *line) {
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
        prompt_say(player, "Nothing is being asked just now. Enter goes on.");
        return MOVE_STAY;
    }
}

void prompt_give_hint(const Player *player, const Part *part, guint *given) {
    if (*given == part->hints->len) {
        prompt_say(player, *given ? "That was the last hint. `solution` shows the answer."
                                  : "There is no hint for this one. `solution` shows the answer.");
        return;
    }
    const Aside *hint = g_ptr_array_index(part->hints, (*given)++);
    const Passage *first = g_ptr_array_index(hint->passages, 0);
    draw_aside(player->screen, hint);
    stage_emit(&player->stage, "hint",
               json_pack("{s:o}", "text", json_from_text(first->text->str)));
    if (*given < part->hints->len)
        prompt_say(player, "`hint` again says more.");
}

static Move wait_for_enter(Player *player, const char *choices) {
    prompt_show_choices(player, choices);
    Move move = MOVE_STAY;
    while (move == MOVE_STAY) {
        g_auto(Line) line = prompt_read(player, "lesson> ");
        move = line_goes_on(&line) ? MOVE_ON : prompt_obey(player, &line);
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
