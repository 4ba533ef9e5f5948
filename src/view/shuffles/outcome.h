/* outcome.h - what a round of shuffles came to, in a sentence. */
#pragma once
#include "analysis/shuffles.h"
#include "view/screen.h"

/* In lower case, to g_free; NULL if there is no short way to say it. */
char *outcome_text(const ShuffleRound *round);
/* As a paragraph, if there is one. */
void outcome_show(Screen *screen, const ShuffleRound *round);
/* Closes a funnel's open line, and says what the lanes that it left out did. */
void outcome_show_funnel(Screen *screen, const ShuffleRound *round);
