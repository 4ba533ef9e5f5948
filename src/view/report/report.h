/* report.h - one launch as a page that needs nothing else.
 * The facts go into the page as JSON, and the scripts in report/ draw them. Each part has a
 * fixed share of the page's bytes, and what does not fit is named at the page's end. */
#pragma once
#include "analysis/counts.h"
#include "analysis/partials.h"
#include "analysis/shared.h"
#include "analysis/shuffles.h"
#include "trace/finding.h"
#include "view/json.h"

typedef struct Report Report;

/* Borrows the subject. */
Report *report_new(const Subject *subject);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* A row of the summary, and one of the kernel's `expect` lines. */
void report_add_row(Report *report, const char *label, const char *format, ...) G_GNUC_PRINTF(3, 4);
void report_add_check(Report *report, gboolean passed, const char *text);
void report_add_findings(Report *report, const Findings *findings);
/* `counts` may be NULL. */
void report_add_source(Report *report, const char *file, const char *text, const Counts *counts);
void report_add_printed(Report *report, const char *text);

void report_add_partials(Report *report, const Partials *partials);
void report_add_shuffles(Report *report, const Shuffles *shuffles);
void report_add_shared(Report *report, const SharedHistory *history);
void report_add_accesses(Report *report, const Counts *counts);

void report_leave_out(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
json_t *report_left_out(const Report *report); /* a list of sentences, borrowed */

/* `frame` is HTML with the marks @STYLE@, @SCRIPT@ and @FACTS@. */
GString *report_page(const Report *report, const char *frame, const char *style,
                     const char *script);
