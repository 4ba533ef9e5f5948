/* judge.h - a case's `expect` and `rubric` lines, judged once it has run. */
#pragma once
#include "course/lab/case.h"
#include "course/lab/marks.h"

/* Adds to `loss` each line of that kind which does not hold. */
gboolean judge_lines(Case *self, LineKind kind, Loss *loss, GError **error);
/* Judges `output ~= expected`, as a data set does. */
gboolean judge_against(Case *self, Array *expected, Loss *loss, GError **error);
