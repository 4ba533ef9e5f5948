/* chart.h - the blocks' values as bars, or for a grid of more dimensions as a map. */
#pragma once
#include "analysis/partials.h"
#include "view/screen.h"

/* Draws the chart, and returns what its bars mean, to g_free. */
char *chart_show(Screen *screen, const PartialOutput *output, Dim3 grid);
