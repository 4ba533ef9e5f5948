/* texts.c - the parts of a report that are words: checks, findings, source and printf output. */
#include "view/report/parts.h"

enum {
    WHOLE_FILE_LINES = 1500, /* of a longer file, only the lines near some that ran are shown */
    NEAR_LINES = 8,
};

void report_add_check(Report *report, gboolean passed, const char *text) {
    gboolean had_room = report->room[PART_CHECKS] > 0;
    if (!report_append(report, PART_CHECKS,
                       json_pack("{sb so}", "passed", passed, "text", report_text(text))) &&
        had_room)
        report_leave_out(report, "The kernel's later `expect` lines.");
    if (!passed)
        json_object_set_new(report->facts, "failed", json_true());
}

static json_t *finding_facts(const Report *report, const Finding *finding) {
    json_t *places = json_array(), *notes = json_array();
    for (guint k = 0; k < finding->places->len; k++) {
        const FindingPlace *each = finding_place(finding, k);
        json_t *place = report_place(report, (CodePlace){g_intern_string(each->file), each->line});
        json_object_set_new(place, "label", report_text(each->label));
        json_array_append_new(places, place);
    }

    if (finding->cause)
        json_array_append_new(notes, report_text(finding->cause));
    for (guint k = 0; k < finding->notes->len; k++)
        json_array_append_new(notes, report_text(finding->notes->pdata[k]));
    return json_pack("{ss sb so so so so so}", "kind", finding_kind_names[finding->kind], "error",
                     finding->severity == SEVERITY_ERROR, "message", report_text(finding->message),
                     "places", places, "link", report_text(finding->link), "notes", notes, "advice",
                     report_text(finding->advice));
}

void report_add_findings(Report *report, const Findings *findings) {
    guint missing = findings->dropped;
    for (guint k = 0; k < findings->items->len; k++) {
        const Finding *finding = findings->items->pdata[k];
        missing += !report_append(report, PART_FINDINGS, finding_facts(report, finding));
        /* As in the shell: a result can come out right by luck. */
        if (finding->severity == SEVERITY_ERROR)
            json_object_set_new(report->facts, "failed", json_true());
    }
    for (guint k = 0; k < findings->notes->len; k++)
        report_add_row(report, "note", "%s", (const char *)findings->notes->pdata[k]);
    if (missing)
        report_leave_out(report, "%s more finding%s.", COUNT(missing), PLURAL(missing));
}

/* For each line from 1, its tally or NULL. */
static const Tally **tallies_by_line(const Counts *counts, const char *file, guint lines) {
    const Tally **tallies = g_new0(const Tally *, lines + 1);
    for (guint k = 0; counts && k < counts->lines->len; k++) {
        const LineTally *each = &g_array_index(counts->lines, LineTally, k);
        if ((guint)each->place.line <= lines && g_str_equal(each->place.file, file))
            tallies[each->place.line] = &each->tally;
    }
    return tallies;
}

static gboolean is_near_code(const Tally **tallies, int line, int lines) {
    for (int near = MAX(line - NEAR_LINES, 1); near <= MIN(line + NEAR_LINES, lines); near++)
        if (tallies[near])
            return TRUE;
    return FALSE;
}

static json_t *line_facts(const char *file, int line, const char *code, const Tally *tally) {
    json_t *facts =
        json_pack("{so si so}", "file", report_text(file), "line", line, "code", report_text(code));
    if (tally)
        json_object_update_new(
            facts, json_pack("{sI sf sI sI}", "instructions", (json_int_t)tally->instructions,
                             "lane_use", tally_lane_use(tally), "sectors",
                             (json_int_t)traffic_total(tally->global).sectors, "conflicts",
                             (json_int_t)traffic_total(tally->shared).conflicts));
    return facts;
}

/* A last newline starts no further line. */
static guint count_lines(const char *text) {
    guint count = 0;
    for (const char *at = text; *at; at++)
        count += *at == '\n' || !at[1];
    return count;
}

static char *take_line(const char **text) {
    size_t length = strcspn(*text, "\n");
    char *line = g_strndup(*text, length);
    *text += length + ((*text)[length] == '\n');
    return line;
}

void report_add_source(Report *report, const char *file, const char *text, const Counts *counts) {
    int lines = (int)count_lines(text), shown = 0;
    g_autofree const Tally **tallies = tallies_by_line(counts, file, lines);
    g_autofree char *name = g_path_get_basename(file);
    for (int line = 1; line <= lines && report->room[PART_LINES]; line++) {
        g_autofree char *code = take_line(&text);
        if (lines <= WHOLE_FILE_LINES || !counts || is_near_code(tallies, line, lines))
            shown += report_append(report, PART_LINES, line_facts(name, line, code, tallies[line]));
    }
    if (shown < lines)
        report_leave_out(report, "%s of the %s lines of %s.", COUNT(lines - shown), COUNT(lines),
                         name);
}

void report_add_printed(Report *report, const char *text) {
    guint lines = count_lines(text), shown = 0;
    while (*text && report->room[PART_PRINTED]) {
        g_autofree char *line = take_line(&text);
        shown += report_append(report, PART_PRINTED, report_text(line));
    }
    if (shown < lines)
        report_leave_out(report, "The last %s of %s lines of printf output.", COUNT(lines - shown),
                         COUNT(lines));
}
