/* report.h - from the detector's contests to findings: one for each cure. */
#pragma once
#include "check/race/contest.h"

void report_contests(const Scene *scene, const GPtrArray *contests, gboolean out_of_step,
                     Findings *findings);
gboolean contests_explain(const GPtrArray *contests, const Region *region, const Site *site);
