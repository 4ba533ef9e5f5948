/* read.c - reading variables where the debugger stands, which is one more walk to that instant. */
#include "analysis/debug/debugger.h"

#include "analysis/debug/lost.h"
#include "analysis/debug/variables.h"

typedef struct {
    Walk walk;
    const Debugger *debugger;
    const char *text;
    const Caller *caller; /* that has the chosen frame; or NULL */
    KeptFrame *kept;      /* that frame, if so */
    GPtrArray *readings;
} ReadWalk;

static void mark_lost(Reading *reading) {
    for (guint k = 0; k < reading->rows->len; k++)
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            LaneState *state = &g_array_index(reading->rows, LaneRow, k).cells[lane].state;
            *state = *state == LANE_UNSET ? LANE_LOST : *state;
        }
}

static void find_lost(const Debugger *debugger, Reading *reading) {
    const Debuggee *debuggee = &debugger->debuggee;
    const Frame *frame = debugger_frame(debugger);
    g_autoptr(Expr) expr = expr_parse(reading->label, NULL);
    g_auto(GStrv) names = expr_variables(expr);
    for (char **name = names; *name && !reading->lost_line; name++) {
        const SourceVariable *variable = frame_variable(debuggee->module, frame, *name);
        reading->lost_name = variable ? variable->name : NULL;
        reading->lost_line =
            variable ? lost_assignment(debuggee->subject, debuggee->module, frame, variable) : 0;
    }
    if (reading->lost_line && reading->lost_line < frame->line)
        mark_lost(reading);
}

/* Lanes that run together may be at different depths of a recursion. */
static LaneMask lanes_called_by(const Scene *scene, const Caller *wanted) {
    LaneMask lanes = 0;
    FOR_EACH_LANE (lane, scene->instant->active)
        for (const Caller *caller = scene_caller(scene, lane); caller; caller = caller->outer)
            lanes |= caller == wanted ? LANE_BIT(lane) : 0;
    return lanes;
}

static void add_reading(ReadWalk *read, const Scene *scene, const char *text, GError **error) {
    const Debugger *debugger = read->debugger;
    LaneMask active = scene->instant->active, followed = active & debugger_focus(debugger);
    guint lane = FIRST_LANE(followed ? followed : active);
    Reading *reading = reading_take(scene, debugger_frame(debugger), lane, text, error);
    if (reading) {
        find_lost(debugger, reading);
        g_ptr_array_add(read->readings, reading);
    }
}

static void read_here(ReadWalk *read, Scene scene) {
    Instant instant = *scene.instant;
    if (read->caller)
        instant.active = lanes_called_by(&scene, read->caller);
    scene.instant = &instant;
    scene.kept = read->kept;
    if (read->text) {
        add_reading(read, &scene, read->text, &read->walk.error);
        return;
    }
    g_autoptr(GPtrArray) variables =
        frame_variables(scene.launch->module, debugger_frame(read->debugger));
    for (guint k = 0; k < variables->len; k++)
        add_reading(read, &scene, ((const SourceVariable *)variables->pdata[k])->name, NULL);
}

static void visit(Walk *walk, const Scene *scene) {
    ReadWalk *read = (ReadWalk *)walk;
    if (scene->instant->time == read->debugger->stop.at.time) {
        read_here(read, *scene);
        walk_end(walk);
    } else if (read->caller && scene->instant->stack == read->caller->stack) {
        FOR_EACH_LANE (lane, scene->instant->active)
            if (scene_caller(scene, lane) == read->caller->outer)
                kept_frame_take(read->kept, scene, lane);
    }
}

GPtrArray *debugger_read(const Debugger *debugger, const char *text, GError **error) {
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func((GDestroyNotify)reading_free);
    const Instant *at = &debugger->stop.at;
    const Caller *caller = instant_caller(at, debugger->frame);
    g_autoptr(KeptFrame) kept =
        caller ? kept_frame_new(debugger->debuggee.module, debugger_frame(debugger)) : NULL;
    ReadWalk read = {.walk = {.debuggee = &debugger->debuggee,
                              .block = at->block,
                              .warp = (int)at->warp,
                              .visit = visit,
                              .reads_values = TRUE},
                     .debugger = debugger,
                     .text = text,
                     .caller = caller,
                     .kept = kept,
                     .readings = readings};
    return walk_run(&read.walk, error) ? g_steal_pointer(&readings) : NULL;
}
