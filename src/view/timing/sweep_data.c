/* sweep_data.c - a sweep for other programs to read: JSON and CSV. */
#include "view/timing/timing.h"

static json_t *value_json(const char *text) {
    gint64 whole;
    return g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &whole, NULL)
               ? json_integer(whole)
               : json_from_text(text);
}

static json_t *point_json(const Sweep *sweep, guint index) {
    const SweepPoint *point = sweep_point(sweep, index);
    json_t *values = json_object(), *json = json_pack("{so}", "values", values);
    for (guint axis = 0; axis < sweep->axes->len; axis++)
        json_object_set_new(values, sweep_axis(sweep, axis)->name,
                            value_json(sweep_value(sweep, index, axis)));
    if (point->refusal)
        json_object_set_new(json, "refused", json_from_text(point->refusal));
    else
        bench_json(json, &point->measurement);
    return json;
}

void sweep_json(json_t *json, const Sweep *sweep) {
    json_t *points = json_array();
    for (guint index = 0; index < sweep->points->len; index++)
        json_array_append_new(points, point_json(sweep, index));
    json_object_set_new(json, "points", points);
    json_object_set(json, "best", json_array_get(points, sweep_best(sweep)));
}

/* Text that a spreadsheet would take for a formula gets an apostrophe. */
static void put_cell(GString *csv, const char *text, char after) {
    char *end;
    g_ascii_strtod(text, &end);
    g_autoptr(GString) cell = g_string_new(text);
    if (*end && strchr("=+-@\t\r", *text))
        g_string_prepend_c(cell, '\'');
    g_string_replace(cell, "\"", "\"\"", 0);
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    g_string_append_printf(csv, "%s%s%s%c", quote, cell->str, quote, after);
}

static void put_point(GString *csv, const SweepPoint *point) {
    static const char *const results[] = {
        [RESULT_UNCHECKED] = "unchecked", [RESULT_SOUND] = "passed", [RESULT_WRONG] = "failed"};
    const Measurement *measurement = &point->measurement;
    if (point->refusal) {
        g_string_append(csv, ",,,refused\n");
        return;
    }
    put_cell(csv, number_plain(measurement->ms).text, ',');
    put_cell(csv, number_plain(measurement->gbps).text, ',');
    put_cell(csv, measurement->gpu, ',');
    put_cell(csv, results[measurement->result], '\n');
}

char *sweep_csv(const Sweep *sweep) {
    GString *csv = g_string_new("");
    for (guint axis = 0; axis < sweep->axes->len; axis++)
        put_cell(csv, sweep_axis(sweep, axis)->name, ',');
    g_string_append(csv, sweep_point(sweep, sweep_best(sweep))->measurement.measured
                             ? "ms,gbps,gpu,result\n"
                             : "estimate_ms,estimate_gbps,gpu,result\n");
    for (guint index = 0; index < sweep->points->len; index++) {
        for (guint axis = 0; axis < sweep->axes->len; axis++)
            put_cell(csv, sweep_value(sweep, index, axis), ',');
        put_point(csv, sweep_point(sweep, index));
    }
    return g_string_free(csv, FALSE);
}
