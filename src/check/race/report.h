/* report.h - from the detector's contests to findings: one for each cure. */
#pragma once
#include "check/mistakes.h"
#include "check/race/contest.h"

void report_contests(const GPtrArray *contests, const Mistakes *mistakes, Findings *findings);
gboolean contests_explain(const GPtrArray *contests, const Region *region, const Site *site);
