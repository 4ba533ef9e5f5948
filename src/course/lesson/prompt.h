/* prompt.h - where a lesson waits for the student. Private to the player. */
#pragma once
#include "course/lesson/playing.h"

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
    SAID_OTHER, /* a command, or a guess */
} Said;

typedef struct {
    Said said; /* SAID_QUIT at the end of input */
    char *text;
    char *word;       /* its first, in lower case */
    const char *rest; /* in `text` */
} Line;

gboolean line_goes_on(const Line *line); /* Enter, `next` or `skip` */
void line_clear(Line *line);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Line, line_clear)

Line prompt_read(Player *player, const char *prompt);
/* Does what the line means at any of the prompts. */
Move prompt_obey(Player *player, const Line *line);

/* A dim remark; and one after a gap, on what can be typed next. */
void prompt_say(const Player *player, const char *text);
void prompt_show_choices(const Player *player, const char *choices);
/* Shows the part's next hint, and counts it in *given. */
void prompt_give_hint(const Player *player, const Part *part, guint *given);

Move prompt_step_end(Player *player);
/* Waits if `lines` more would push what the student has not yet read off the terminal. */
Move prompt_if_full(Player *player, int lines);
