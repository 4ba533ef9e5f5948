/* playing.h - the state of a lesson being played. Private to the player. */
#pragma once
#include "course/lesson/player.h"

/* Where play goes after a part or a typed line. */
typedef enum {
    MOVE_STAY,
    MOVE_ON,
    MOVE_JUMP, /* to the start of step `target` */
    MOVE_LEAVE,
} Move;

typedef struct {
    Stage stage;
    Screen *screen;
    gboolean all; /* as in PlayOptions */
    PlayResult result;
    guint target;
    guint lines_read;  /* the screen's, when the student was last asked anything */
    gboolean typed;    /* the student has run commands of their own */
    gboolean derailed; /* and after that, something in this step did not go as the lesson says */
    /* The Parts of questions and tasks, each with whether it was guessed first time or solved. */
    GHashTable *marks;
    GError *error;
} Player;

/* Deals with how one of the lesson's own parts went. Takes over the error. */
Move player_note(Player *player, Outcome outcome, GError *error);
/* Counts a question's first guess, or a task once it is solved. */
void player_mark(Player *player, const Part *part, gboolean right);

/* In question.c and task.c. `asked` is the text that put the question or the task. */
Move question_play(Player *player, const Part *question, const char *asked);
Move task_play(Player *player, const Part *task, const char *asked);
