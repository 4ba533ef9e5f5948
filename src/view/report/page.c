/* page.c - a report's facts, the room that each part of them has, and the finished page.
 * Every item is measured as it will stand in the page, so no launch can make a page of 5 MB. */
#include "view/report/parts.h"

enum {
    LONGEST_TEXT = 1000, /* characters */
    PAGE_LIMIT = 5000,   /* kB, as are the shares */
    FRAME_SHARE = 300,   /* the style, the script, and the few facts that are in no list */
};

static const struct {
    const char *name;
    size_t share;
} parts[] = {
#define X(id, name, share) {name, share},
    REPORT_PARTS(X)
#undef X
};

#define X(id, name, share) +share
G_STATIC_ASSERT(FRAME_SHARE REPORT_PARTS(X) < PAGE_LIMIT);
#undef X

/* Only a "<" can end a script element, or start a comment in one. */
static GString *encode(const json_t *json) {
    char *dump = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(4));
    GString *text = g_string_new(NULL);
    for (const char *at = dump; *at; at++) /* g_string_replace would take quadratic time */
        if (*at == '<')
            g_string_append(text, "\\u003c");
        else
            g_string_append_c(text, *at);
    free(dump);
    return text;
}

Report *report_new(const Subject *subject) {
    Report *report = g_new(Report, 1);
    report->subject = subject;
    report->facts = json_pack("{so so}", "kernel", report_text(subject->kernel), "grid",
                              json_from_dim3(subject->grid));
    for (ReportPart part = 0; part < PART_COUNT; part++) {
        json_object_set_new(report->facts, parts[part].name, json_array());
        report->room[part] = parts[part].share * 1000;
    }
    return report;
}

void report_free(Report *report) {
    json_decref(report->facts);
    g_free(report);
}

gboolean report_append(Report *report, ReportPart part, json_t *item) {
    g_autoptr(json_t) owned = item;
    g_autoptr(GString) text = encode(item);
    gboolean fits = text->len < report->room[part];
    report->room[part] = fits ? report->room[part] - text->len - 1 : 0;
    if (fits)
        json_array_append(json_object_get(report->facts, parts[part].name), owned);
    return fits;
}

json_t *report_text(const char *text) {
    if (!text)
        return json_null();
    g_autofree char *clean = text_clean(text);
    if (g_utf8_strlen(clean, -1) <= LONGEST_TEXT)
        return json_string(clean);
    *g_utf8_offset_to_pointer(clean, LONGEST_TEXT) = '\0';
    return json_sprintf("%s… (cut here)", clean);
}

#define FORMATTED_TEXT(json)                                                                       \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *text = g_strdup_vprintf(format, arguments);                                   \
    va_end(arguments);                                                                             \
    json_t *json = report_text(text)

json_t *report_textf(const char *format, ...) {
    FORMATTED_TEXT(json);
    return json;
}

void report_add_row(Report *report, const char *label, const char *format, ...) {
    FORMATTED_TEXT(json);
    report_append(report, PART_SUMMARY, json_pack("[so]", label, json));
}

void report_leave_out(Report *report, const char *format, ...) {
    FORMATTED_TEXT(json);
    report_append(report, PART_LEFT_OUT, json);
}

json_t *report_left_out(const Report *report) {
    return json_object_get(report->facts, parts[PART_LEFT_OUT].name);
}

/* A page may be handed in, so it names no folder of its author's. */
json_t *report_place(const Report *report, CodePlace place) {
    g_autofree char *file = g_path_get_basename(place.file ? place.file : "");
    g_autofree char *code = place.line ? code_text(report->subject, place) : NULL;
    return json_pack("{so si so}", "file", report_text(file), "line", place.line, "code",
                     report_text(code));
}

/* The facts go in last, so that a mark among the student's words stays as it is. */
GString *report_page(const Report *report, const char *frame, const char *style,
                     const char *script) {
    g_autoptr(GString) facts = encode(report->facts);
    GString *page = g_string_new(frame);
    g_string_replace(page, "@STYLE@", style, 1);
    g_string_replace(page, "@SCRIPT@", script, 1);
    g_string_replace(page, "@FACTS@", facts->str, 1);
    return page;
}
