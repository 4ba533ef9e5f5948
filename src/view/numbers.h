/* numbers.h - numbers as people read them, and as small pictures.
 * The Word results live until the end of the full expression: printf("%s", number_grouped(x).text).
 * Whole counts have COUNT() in base/words.h. */
#pragma once
#include "base/words.h"
#include "view/screen.h"

Word number_grouped(double value);        /* 3,145,722  0.3333333  1.5e-09  nan: 7 digits */
Word number_plain(double value);          /* the same without commas, for rows of numbers */
Word number_fit(double value, int width); /* as exact as `width` (5 or more) columns allow */
Word number_rough(double value);          /* three digits, for measurements: 0.0123  31.4  2,350 */
Word number_bytes(guint64 bytes);         /* 512 bytes  4 MiB  1.5 GiB */
Word number_duration(double ms);          /* 0.012 ms  31 ms  2.4 s  12 min */
Word number_percent(double share);        /* "100%" and "0%" only when exact */

/* Whether it is a whole number that a double holds exactly. */
gboolean double_is_whole(double value);

/* One of ▁▂▃▄▅▆▇█ for a share from 0 to 1; "?" for NaN. */
const char *spark_glyph(double share);
/* A bar that takes exactly `width` columns, filled to `share` in eighths of a column. */
void screen_bar(Screen *screen, Role role, double share, int width);
