/* explanation.h - what `explain KIND` teaches: the rule, a small mistake, and its cure. */
#pragma once
#include "trace/finding.h"
#include "view/screen.h"

typedef struct {
    const char *summary; /* one line */
    const char *rule;    /* paragraphs, with `code` */
    const char *on_gpu;  /* what a GPU does with the mistake */
    /* Each line begins with "-" if only the mistake has it, "+" if only the cure, else " ". */
    const char *example;
    gboolean is_program; /* it is for `cutor run`, not for the prompt */
} Explanation;

extern const Explanation explanations[FINDING_KIND_COUNT];

/* The example as it can be run, with the mistake or cured. */
char *explanation_example(const Explanation *explanation, gboolean cured);

void view_explanation(Screen *screen, FindingKind kind);
void view_explanation_list(Screen *screen);
