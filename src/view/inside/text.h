/* text.h - the words that all inside views share: values, lanes, threads, elements and code. */
#pragma once
#include "analysis/subject.h"
#include "view/numbers.h"

/* Integers are exact, and reals have 7 digits. */
Word scalar_text(Scalar scalar);
Word scalar_grouped(Scalar scalar); /* with commas */
/* For a row of cells: a fraction is rounded to suit the screen, and *rounded is then set. */
Word scalar_cell(Scalar scalar, const Screen *screen, gboolean *rounded);
json_t *scalar_json(Scalar scalar);
const char *scalar_type_name(PtxType type); /* as in C */

Word percent_text(double share); /* "100%" and "0%" only when exact */

/* A block in its grid, or a thread in its block: "7", or "3,1" with two dimensions. */
Word place_text(Dim3 size, guint64 index);
json_t *place_json(Dim3 size, guint64 index);

/* "lane 3", "lanes 0-7, 12", "the even lanes"; to g_free. */
char *lanes_text(LaneMask lanes);
/* The numbers alone, "0-7,12", cut short with "…" to fit `width`. */
Word lanes_brief(LaneMask lanes, int width);

/* "out[13]", or "out[1][5]" with two dimensions; to g_free. */
char *element_text(const ArrayFacts *array, guint64 element);

const char *access_kind_word(AccessKind kind); /* "load", "store", "atomic" */

/* A source line without its closing comment, to g_free; "" if it is not at hand. */
char *code_text(const Subject *subject, CodePlace place);
/* Ends a heading with " · line 14: sum += x;". A long line of code goes below, cut to fit. */
void show_code(Screen *screen, const Subject *subject, CodePlace place);
/* Adds `file` and `line`. */
void place_to_json(json_t *object, CodePlace place);

/* Text that ends at the right edge of the next `width` columns. */
void put_cell(Screen *screen, Role role, int width, const char *text);
/* The same on a dotted ruler. */
void put_ruler_cell(Screen *screen, int width, const char *text);

/* A set of lanes as a row of marks and their number, after a label of `label_width` columns that
 * the caller has put; and the ruler above such rows. */
void show_lane_ruler(Screen *screen, int label_width);
void show_lane_marks(Screen *screen, int label_width, Role role, LaneMask marked, LaneMask active);

/* Adds to a list of commands for screen_next. */
void suggest(GString *commands, const char *format, ...) G_GNUC_PRINTF(2, 3);
