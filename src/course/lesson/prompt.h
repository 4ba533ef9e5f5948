/* prompt.h - the places where a lesson waits for the student. Private to the player. */
#pragma once
#include "course/lesson/player.h"

typedef enum {
    MOVE_STAY,
    MOVE_ON,
    MOVE_JUMP, /* to the start of step `target` */
    MOVE_LEAVE,
} Move;

typedef struct {
    Stage stage;
    Screen *screen;
    gboolean all;
    PlayResult result;
    guint target;
    guint lines_read; /* the screen's, when the student was last asked anything */
    gboolean typed;   /* the student has run commands of their own */
    gboolean upset;   /* and after that, something in this step did not go as the lesson says */
    /* The Parts of questions and tasks, each with whether it was guessed first time or solved. */
    GHashTable *marks;
    GError *error;
} Player;

/* Deals with how one of the lesson's own parts went. Takes over the error. */
Move player_note(Player *player, Outcome outcome, GError *error);

/* `asked` is the text that put the question or the task. */
Move prompt_question(Player *player, const Part *question, const char *asked);
Move prompt_task(Player *player, const Part *task, const char *asked);
Move prompt_step_end(Player *player);
/* Waits if `lines` more would push what the student has not yet read off the terminal. */
Move prompt_if_full(Player *player, int lines);
