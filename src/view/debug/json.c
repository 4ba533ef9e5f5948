/* json.c - the debugger's facts for scripts. A set of lanes is a mask, with bit k for lane k. */
#include "view/debug/debug.h"

#include "view/array.h"

static const char *const reasons[] = {
    [STOP_ARRIVED] = "arrived", [STOP_BREAKPOINT] = "breakpoint",
    [STOP_WATCH] = "watch",     [STOP_START] = "start",
    [STOP_END] = "end",         [STOP_HANG] = "hang",
    [STOP_MISTAKE] = "mistake", [STOP_OTHER_PLACE] = "not-reached",
};

static json_t *cell_to_json(const LaneRow *row, const LaneCell *cell) {
    if (cell->state != LANE_KNOWN)
        return json_null();
    return row->is_pointer ? json_from_text(cell->text.text) : json_from_number(cell->number);
}

static json_t *cells_to_json(const LaneRow *row) {
    json_t *list = json_array();
    for (int lane = 0; lane < WARP_SIZE; lane++)
        json_array_append_new(list, cell_to_json(row, &row->cells[lane]));
    return list;
}

static json_int_t lanes_in_state(const LaneRow *row, LaneState state) {
    LaneMask lanes = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        lanes |= row->cells[lane].state == state ? LANE_BIT(lane) : 0;
    return lanes;
}

static json_t *row_to_json(const LaneRow *row) {
    return json_pack("{so so so sI sI sI}", "expression", json_from_text(row->label), "type",
                     json_from_text(row->type), "value", cells_to_json(row), "inactive",
                     lanes_in_state(row, LANE_INACTIVE), "uninitialised",
                     lanes_in_state(row, LANE_UNSET), "out_of_bounds",
                     lanes_in_state(row, LANE_OUTSIDE));
}

void reading_add_json(json_t *object, const Reading *reading) {
    const LaneRow *rows = (const LaneRow *)reading->rows->data;
    json_object_set_new(object, "expression", json_from_text(reading->label));
    json_object_set_new(object, "type", json_from_text(reading->type));
    if (reading->lost_line)
        json_object_set_new(object, "unrecorded_line", json_integer(reading->lost_line));
    if (reading->array) {
        json_object_set_new(object, "value", json_from_value(&(Value){.array = reading->array}));
    } else if (reading->rows->len == 1 && g_str_equal(rows->label, reading->label)) {
        json_object_update_new(object, row_to_json(rows));
    } else {
        json_t *parts = json_array();
        for (guint k = 0; k < reading->rows->len; k++)
            json_array_append_new(parts, row_to_json(&rows[k]));
        json_object_set_new(object, "parts", parts);
    }
}

json_t *readings_to_json(const GPtrArray *readings) {
    json_t *list = json_array();
    for (guint k = 0; k < readings->len; k++) {
        json_t *object = json_object();
        reading_add_json(object, readings->pdata[k]);
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *frame_to_json(const Frame *frame) {
    return json_pack("{so so si}", "function", json_from_text(frame_name(frame)), "file",
                     json_from_text(frame->file), "line", frame->line);
}

void stop_add_json(json_t *object, const Debugger *debugger) {
    const Stop *stop = &debugger->stop;
    json_t *thread =
        debugger->lane < 0 ? json_null() : json_integer(stop->at.warp * WARP_SIZE + debugger->lane);
    json_object_update_new(object, frame_to_json(debugger_frame(debugger)));
    json_object_update_new(object,
                           json_pack("{ss sI si so sI}", "reason", reasons[stop->reason], "block",
                                     (json_int_t)stop->at.block, "warp", stop->at.warp, "thread",
                                     thread, "active", (json_int_t)stop->at.active));
    if (stop->lanes)
        json_object_set_new(object, "lanes", json_integer(stop->lanes));
    if (stop->number)
        json_object_set_new(object, "number", json_integer(stop->number));
    if (stop->reason == STOP_WATCH)
        json_object_update_new(object, json_pack("{so so}", "old", cells_to_json(&stop->before),
                                                 "new", cells_to_json(&stop->after)));
}

json_t *backtrace_to_json(const Debugger *debugger) {
    const Instant *at = &debugger->stop.at;
    json_t *list = json_array();
    for (guint k = 0; instant_frame(at, k); k++)
        json_array_append_new(list, frame_to_json(instant_frame(at, k)));
    return list;
}

json_t *thread_groups_to_json(const GArray *groups) {
    static const char *const states[] = {
        [THREAD_HERE] = "here",          [THREAD_ELSEWHERE] = "waiting",
        [THREAD_AT_BARRIER] = "barrier", [THREAD_UNSTARTED] = "not-started",
        [THREAD_EXITED] = "exited",
    };
    json_t *list = json_array();
    for (guint k = 0; k < groups->len; k++) {
        const ThreadGroup *group = &g_array_index(groups, ThreadGroup, k);
        json_t *object = json_pack("{si sI ss}", "warp", group->warp, "lanes",
                                   (json_int_t)group->lanes, "state", states[group->state]);
        if (group->frame)
            json_object_update_new(object, frame_to_json(group->frame));
        json_array_append_new(list, object);
    }
    return list;
}

json_t *breakpoint_to_json(const Breakpoint *breakpoint) {
    json_t *text = json_from_text(breakpoint->expr ? expr_text(breakpoint->expr) : NULL);
    json_t *object = json_pack("{si sb sb}", "number", breakpoint->number, "enabled",
                               !breakpoint->disabled, "temporary", breakpoint->temporary);
    json_object_update_new(
        object, breakpoint->file ? json_pack("{so si so}", "file", json_from_text(breakpoint->file),
                                             "line", breakpoint->line, "condition", text)
                                 : json_pack("{so}", "expression", text));
    return object;
}
