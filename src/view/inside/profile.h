/* profile.h - a launch's counters as text and JSON: access, branches and profile.
 * Of the subject these need only `kernel`, `grid`, `block` and `source_line`. */
#pragma once
#include "analysis/counts.h"
#include "view/numbers.h"

/* `line` narrows the view to one source line, or is 0. `all` draws every picture. */
void access_show(Screen *screen, const Subject *subject, const Counts *counts, int line,
                 gboolean all);
void branches_show(Screen *screen, const Subject *subject, const Counts *counts, int line,
                   gboolean all);
/* Suggests no commands, so it also suits a whole program's report. */
void profile_show(Screen *screen, const Subject *subject, const Counts *counts);

/* Each adds its fields to `object`. */
void access_to_json(json_t *object, const Counts *counts, int line);
void branches_to_json(json_t *object, const Counts *counts, int line);
void profile_to_json(json_t *object, const Counts *counts);

/* The sentence on the largest waste, to g_free. *line (may be NULL) gets its line, or 0. */
char *profile_waste(const Counts *counts, int *line);
