/* parts.h - what the writers of a report's parts share. Private to this folder. */
#pragma once
#include "view/places.h"
#include "view/report/report.h"

/*  id  its list in the facts  its share of the page, in kB */
#define REPORT_PARTS(X)                                                                            \
    X(PART_SUMMARY, "summary", 100)                                                                \
    X(PART_CHECKS, "checks", 100)                                                                  \
    X(PART_FINDINGS, "findings", 500)                                                              \
    X(PART_OUTPUTS, "outputs", 400)                                                                \
    X(PART_STAGES, "stages", 600)                                                                  \
    X(PART_MOMENTS, "moments", 1600)                                                               \
    X(PART_ACCESSES, "accesses", 200)                                                              \
    X(PART_LINES, "lines", 800)                                                                    \
    X(PART_PRINTED, "printed", 200)                                                                \
    X(PART_LEFT_OUT, "left_out", 100)

typedef enum {
#define X(id, name, share) id,
    REPORT_PARTS(X)
#undef X
    PART_COUNT
} ReportPart;

struct Report {
    const Subject *subject;
    json_t *facts;
    size_t room[PART_COUNT]; /* in bytes; 0 once an item has been turned away */
};

/* Takes the item, and appends it to the part's list if there is room. */
gboolean report_append(Report *report, ReportPart part, json_t *item);

/* Text without control codes, cut to a length that a page can show; null for NULL. */
json_t *report_text(const char *text);
json_t *report_textf(const char *format, ...) G_GNUC_PRINTF(1, 2);
json_t *report_place(const Report *report, CodePlace place);
