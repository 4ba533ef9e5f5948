/* verdict.h - how an `expect` came out, and what its wrong elements have in common. */
#pragma once
#include "expr/expr.h"
#include "view/json.h"

/* The launch that made the elements, which gives a pattern its meaning. */
typedef struct {
    guint64 blocks, threads; /* per block; both 0 with no launch */
} VerdictLaunch;

/* One phrase: the value that passed, or the first that did not. */
char *verdict_phrase(const Verdict *verdict, const char *text);

/* Where the wrong elements lie, in a sentence or two; NULL if that tells nothing. */
char *verdict_pattern(const Verdict *verdict, VerdictLaunch launch);

/* `expect`, `passed`, and for a failure `wrong`, `of`, `index`, `left`, `right` or `reason`. */
json_t *verdict_to_json(const Verdict *verdict, const char *text);
