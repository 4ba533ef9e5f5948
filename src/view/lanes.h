/* lanes.h - a set of a warp's lanes, in words and as a row of marks. */
#pragma once
#include "base/words.h"
#include "trace/site.h"
#include "view/screen.h"

/* "lane 3", "lanes 0-7, 12", "the even lanes"; to g_free. */
char *lanes_text(LaneMask lanes);
/* The numbers alone, "0-7,12", cut short with "…" to fit `width`. */
Word lanes_brief(LaneMask lanes, int width);

/* The marks and their number, after a label of `label_width` columns that the caller has put; and
 * the ruler above such rows. */
void show_lane_marks(Screen *screen, int label_width, Role role, LaneMask marked, LaneMask active);
void show_lane_ruler(Screen *screen, int label_width);
