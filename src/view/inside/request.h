/* request.h - one warp's request drawn onto sectors or banks, with a sentence on what it costs. */
#pragma once
#include "analysis/counts.h"
#include "view/screen.h"

/* Draws the site's example. Unless `whole`, a large picture is cut short; then it returns TRUE. */
gboolean request_draw(Screen *screen, const AccessSite *site, gboolean whole);
