/* debug.h - the debugger's screens, and the same facts as JSON. */
#pragma once
#include "analysis/debug/standing.h"
#include "view/json.h"
#include "view/numbers.h"

/* place.c */
void view_stop(Screen *screen, const Debugger *debugger);
void view_backtrace(Screen *screen, const Debugger *debugger);
/* Lines `first` to `last` of the present frame's file. Returns how many of them there are. */
int view_listing(Screen *screen, const Debugger *debugger, int first, int last);
void view_breakpoint(Screen *screen, const Breakpoint *breakpoint);

/* threads.c */
void view_thread_groups(Screen *screen, const Debugger *debugger, const GArray *groups);

/* lanes.c */
/* How whole numbers are shown. */
typedef enum {
    RADIX_DECIMAL,
    RADIX_HEXADECIMAL,
    RADIX_BINARY,
} Radix;

typedef struct {
    LaneMask marked; /* lanes drawn in brackets */
    Radix radix;
} LaneStyle;

/* Each row of a reading in all 32 lanes, as many to a line as fit. */
void view_lane_rows(Screen *screen, const LaneRow *rows, guint count, LaneStyle style);
void view_reading(Screen *screen, const Debugger *debugger, const Reading *reading, Radix radix);
/* One line for each. */
void view_readings_briefly(Screen *screen, const Debugger *debugger, const GPtrArray *readings);

/* json.c: these add their fields to an object. */
void stop_add_json(json_t *object, const Debugger *debugger);
void reading_add_json(json_t *object, const Reading *reading);
json_t *readings_to_json(const GPtrArray *readings);
json_t *backtrace_to_json(const Debugger *debugger);
json_t *thread_groups_to_json(const GArray *groups);
json_t *breakpoint_to_json(const Breakpoint *breakpoint);
