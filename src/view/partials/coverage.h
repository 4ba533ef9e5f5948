/* coverage.h - the elements that a block read or wrote, as slices. */
#pragma once
#include "analysis/partials.h"
#include "view/screen.h"

/* Of the array called `name`, or with NULL of the largest. NULL if there is none. */
const Coverage *coverage_find(const BlockCoverage *block, const char *name, gboolean written);

/* What the table's last column is about: where a single value came from, else where many went. */
const Coverage *coverage_for_table(const Partials *partials, const PartialOutput *output);
/* That column's title: "read from in (64 runs of 256, 16,384 apart)". */
void coverage_put_title(Screen *screen, const Partials *partials, const Coverage *leading);

/* Ends the line with as many runs as fit on it; always the last. */
void coverage_show(Screen *screen, const Coverage *coverage);
