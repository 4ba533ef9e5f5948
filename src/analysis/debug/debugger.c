/* debugger.c - the debugger's state, its breakpoints, and reading variables where it stands. */
#include "analysis/debug/debugger.h"

#include "analysis/debug/lost.h"
#include "base/error.h"

static void breakpoint_clear(void *breakpoint) {
    expr_free(((Breakpoint *)breakpoint)->expr);
}

Debugger *debugger_new(Debuggee debuggee, GError **error) {
    g_autoptr(Debugger) debugger = g_new(Debugger, 1);
    debuggee.stacks = g_ptr_array_new_with_free_func(g_free);
    debuggee.callers = callers_new();
    *debugger = (Debugger){debuggee, .lane = -1,
                           .breakpoints = g_array_new(FALSE, FALSE, sizeof(Breakpoint))};
    g_array_set_clear_func(debugger->breakpoints, breakpoint_clear);
    return debugger_restart(debugger, error) ? g_steal_pointer(&debugger) : NULL;
}

void debugger_free(Debugger *debugger) {
    g_ptr_array_unref(debugger->debuggee.stacks);
    g_hash_table_unref(debugger->debuggee.callers);
    g_array_unref(debugger->breakpoints);
    g_free(debugger);
}

const Frame *debugger_frame(const Debugger *debugger) {
    return &debugger->stop.at.stack->frames[debugger->frame];
}

LaneMask debugger_focus(const Debugger *debugger) {
    return debugger->lane < 0 ? ALL_LANES : LANE_BIT(debugger->lane);
}

static gboolean resolve(const Debugger *debugger, const char *where, Breakpoint *breakpoint,
                        GError **error) {
    const PtxModule *module = debugger->debuggee.module;
    const char *colon = strrchr(where, ':'), *digits = colon ? colon + 1 : where;
    guint64 line = debugger_frame(debugger)->line;
    if (*where && !g_ascii_string_to_unsigned(digits, 10, 1, G_MAXINT, &line, NULL)) {
        const PtxLocation *start = find_function_start(module, where);
        if (!start)
            return fail(error, CUTOR_ERROR_INPUT,
                        "'%.60s' is neither a line nor a function. Try: break 12 if i == 100",
                        where);
        *breakpoint = (Breakpoint){.file = start->file->path, .line = start->line};
        return TRUE;
    }
    g_autofree char *name = colon ? g_strndup(where, colon - where) : NULL;
    const char *file = name ? find_source_file(module, name) : debugger_frame(debugger)->file;
    if (!file)
        return fail(error, CUTOR_ERROR_INPUT, "the kernel has no code from %s", name);
    *breakpoint = (Breakpoint){.file = file, .line = first_code_line(module, file, (int)line)};
    return breakpoint->line ||
           fail(error, CUTOR_ERROR_INPUT,
                "there is no code at line %d or after it. `list` shows the source", (int)line);
}

static const Breakpoint *add(Debugger *debugger, Breakpoint breakpoint, const char *text,
                             GError **error) {
    g_autoptr(Expr) expr = text ? expr_parse(text, error) : NULL;
    if (text && (!expr || !check_variable_names(debugger->debuggee.module, expr, error)))
        return NULL;
    breakpoint.expr = g_steal_pointer(&expr);
    breakpoint.number = ++debugger->last_number;
    g_array_append_val(debugger->breakpoints, breakpoint);
    return debugger_breakpoint(debugger, breakpoint.number);
}

const Breakpoint *debugger_break(Debugger *debugger, const char *where, const char *condition,
                                 GError **error) {
    Breakpoint breakpoint = {0};
    return resolve(debugger, where, &breakpoint, error)
               ? add(debugger, breakpoint, condition, error)
               : NULL;
}

/* What cannot be read here may be a variable that is declared further on. */
const Breakpoint *debugger_watch(Debugger *debugger, const char *text, GError **error) {
    g_autoptr(GPtrArray) readings = debugger_read(debugger, text, NULL);
    const Reading *reading = readings ? readings->pdata[0] : NULL;
    if (reading && reading->rows->len != 1) {
        fail(error, CUTOR_ERROR_INPUT, "%s is not one number. Watch an element or a member of it",
             text);
        return NULL;
    }
    return add(debugger, (Breakpoint){.function = frame_name(debugger_frame(debugger))}, text,
               error);
}

const Breakpoint *debugger_breakpoint(const Debugger *debugger, int number) {
    for (guint k = 0; k < debugger->breakpoints->len; k++)
        if (g_array_index(debugger->breakpoints, Breakpoint, k).number == number)
            return &g_array_index(debugger->breakpoints, Breakpoint, k);
    return NULL;
}

void debugger_delete(Debugger *debugger, int number) {
    for (guint k = debugger->breakpoints->len; k-- > 0;)
        if (!number || g_array_index(debugger->breakpoints, Breakpoint, k).number == number)
            g_array_remove_index(debugger->breakpoints, k);
    if (debugger->stop.number && !debugger_breakpoint(debugger, debugger->stop.number))
        debugger->stop = (Stop){.at = debugger->stop.at};
}

gboolean debugger_move_to(Debugger *debugger, const char *where, GError **error) {
    Breakpoint goal = {0};
    if (!resolve(debugger, where, &goal, error))
        return FALSE;
    goal.number = -1;
    g_array_append_val(debugger->breakpoints, goal);
    gboolean moved = debugger_move(debugger, GOAL_CONTINUE, 1, error);
    debugger_delete(debugger, goal.number);
    return moved;
}

typedef struct {
    Walk walk;
    const Debugger *debugger;
    const char *text;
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

static void read_there(Walk *walk, const Scene *scene) {
    ReadWalk *read = (ReadWalk *)walk;
    const Debugger *debugger = read->debugger;
    if (scene->instant->time != debugger->stop.at.time)
        return;
    walk_end(walk);
    const Frame *frame = debugger_frame(debugger);
    guint lane = FIRST_LANE(scene->instant->active & debugger_focus(debugger));
    g_autoptr(GPtrArray) variables = frame_variables(debugger->debuggee.module, frame);
    for (guint k = 0; k < (read->text ? 1 : variables->len); k++) {
        const char *text =
            read->text ? read->text : ((const SourceVariable *)variables->pdata[k])->name;
        Reading *reading = reading_take(scene, frame, lane, text, read->text ? &walk->error : NULL);
        if (reading) {
            find_lost(debugger, reading);
            g_ptr_array_add(read->readings, reading);
        }
    }
}

GPtrArray *debugger_read(const Debugger *debugger, const char *text, GError **error) {
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func((GDestroyNotify)reading_free);
    const Instant *at = &debugger->stop.at;
    ReadWalk read = {{.debuggee = &debugger->debuggee,
                      .block = at->block,
                      .warp = (int)at->warp,
                      .visit = read_there,
                      .reads_values = TRUE},
                     debugger,
                     text,
                     readings};
    return walk_run(&read.walk, error) ? g_steal_pointer(&readings) : NULL;
}
