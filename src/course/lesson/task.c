/* task.c - the lesson waits, and tries the goal after each of the student's commands. */
#include "course/lesson/prompt.h"
#include "view/json.h"
#include "workspace/launch.h"

static void close_task(Player *player, const Part *task, gboolean solved) {
    player_mark(player, task, solved);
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

/* `inherited` is the last launch from before the task, or NULL. */
static Move check_task(Player *player, const Part *task, const Launch *inherited,
                       gboolean explain) {
    const Launch *last = workspace_last(player->stage.workspace, NULL);
    if (stage_meets_goal(&player->stage, task, last == inherited ? NULL : last, explain)) {
        screen_gap(player->screen);
        screen_line(player->screen, ROLE_GOOD, "  ✓ Solved.");
        close_task(player, task, TRUE);
        return MOVE_ON;
    }
    player->typed |= explain; /* the failing case is in the workspace now */
    stage_emit(&player->stage, "unsolved", json_object());
    prompt_show_choices(player, explain
                                    ? "Not solved yet. Try again · hint · solution · skip"
                                    : "Not solved yet. Enter shows why · hint · solution · skip");
    return MOVE_STAY;
}

Move task_play(Player *player, const Part *task, const char *asked) {
    stage_emit(&player->stage, "task", json_pack("{s:o}", "text", json_from_text(asked)));
    if (player->all)
        return give_solution(player, task, TRUE);
    prompt_show_choices(player,
                        "Type any commands · Enter checks your work · hint · solution · skip");
    Launch *last = workspace_last(player->stage.workspace, NULL);
    g_autoptr(Launch) inherited = last ? launch_ref(last) : NULL;
    Move move = MOVE_STAY;
    for (guint hints = 0; move == MOVE_STAY;) {
        g_auto(Line) line = prompt_read(player, "task> ");
        if (line.said == SAID_ENTER || line.said == SAID_NEXT)
            move = check_task(player, task, inherited, TRUE);
        else if (line.said == SAID_HINT)
            prompt_give_hint(player, task, &hints);
        else if (line.said == SAID_SKIP || line.said == SAID_SOLUTION)
            move = give_solution(player, task, line.said == SAID_SOLUTION);
        else if ((move = prompt_obey(player, &line)) == MOVE_STAY && line.said == SAID_OTHER)
            move = check_task(player, task, inherited, FALSE);
    }
    return move;
}
