/* measurement.c - a sweep as a list of points over its axes. */
#include "analysis/timing/measurement.h"

static void axis_clear(gpointer data) {
    SweepAxis *axis = data;
    g_free(axis->name);
    g_ptr_array_unref(axis->values);
}

static void point_clear(gpointer point) {
    g_free(((SweepPoint *)point)->refusal);
}

Sweep *sweep_new(void) {
    Sweep *sweep = g_new(Sweep, 1);
    sweep->axes = g_array_new(FALSE, FALSE, sizeof(SweepAxis));
    sweep->points = g_array_new(FALSE, FALSE, sizeof(SweepPoint));
    g_array_set_clear_func(sweep->axes, axis_clear);
    g_array_set_clear_func(sweep->points, point_clear);
    return sweep;
}

void sweep_free(Sweep *sweep) {
    g_array_unref(sweep->axes);
    g_array_unref(sweep->points);
    g_free(sweep);
}

const char *sweep_value(const Sweep *sweep, guint point, guint axis) {
    for (guint faster = axis + 1; faster < sweep->axes->len; faster++)
        point /= sweep_axis(sweep, faster)->values->len;
    const GPtrArray *values = sweep_axis(sweep, axis)->values;
    return values->pdata[point % values->len];
}

char *sweep_choice(const Sweep *sweep, guint point) {
    GString *text = g_string_new("");
    for (guint axis = 0; axis < sweep->axes->len; axis++)
        g_string_append_printf(text, "%s%s=%s", axis ? " " : "", sweep_axis(sweep, axis)->name,
                               sweep_value(sweep, point, axis));
    return g_string_free(text, FALSE);
}

static gboolean is_better(const Measurement *one, const Measurement *other) {
    gboolean one_wrong = one->result == RESULT_WRONG, other_wrong = other->result == RESULT_WRONG;
    return one_wrong == other_wrong ? one->ms < other->ms : other_wrong;
}

int sweep_best(const Sweep *sweep) {
    int best = -1;
    for (guint index = 0; index < sweep->points->len; index++) {
        const SweepPoint *point = sweep_point(sweep, index);
        if (!point->refusal &&
            (best < 0 || is_better(&point->measurement, &sweep_point(sweep, best)->measurement)))
            best = (int)index;
    }
    return best;
}
