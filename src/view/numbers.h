/* numbers.h - numbers as people read them, as small pictures, and as JSON.
 * The Word results live until the end of the full expression: printf("%s", number_grouped(x).text).
 * Whole counts have COUNT() in base/words.h. */
#pragma once
#include "base/words.h"
#include "view/screen.h"

#include <jansson.h>

Word number_grouped(double value);        /* 3,145,722  0.3333333  1.5e-09  nan: 7 digits */
Word number_plain(double value);          /* the same without commas, for rows of numbers */
Word number_fit(double value, int width); /* as exact as `width` (5 or more) columns allow */
Word number_rough(double value);          /* three digits, for measurements: 0.0123  31.4  2,350 */
Word number_bytes(guint64 bytes);         /* 512 bytes  4 MiB  1.5 GiB */
Word number_duration(double ms);          /* 0.012 ms  31 ms  2.4 s  12 min */

/* One of ▁▂▃▄▅▆▇█ for a share from 0 to 1; "?" for NaN. */
const char *spark_glyph(double share);
/* A bar that takes exactly `width` columns, filled to `share` in eighths of a column. */
void screen_bar(Screen *screen, Role role, double share, int width);

/* A whole number as an integer; NaN and the infinities as "nan", "inf" and "-inf". */
json_t *json_from_double(double value);
/* A string from any bytes (Jansson's own refuses bad UTF-8); null for NULL. */
json_t *json_from_text(const char *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)
