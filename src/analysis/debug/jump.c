/* jump.c - going straight to a place: the start, another warp or thread, a finding.
 * Warps do not run in step, so "the same place" in another is the same visit to the same line. */
#include "analysis/debug/debugger.h"

#include "base/error.h"

typedef struct {
    Walk walk;
    const char *file;
    int line;      /* 0: the first of any */
    guint64 visit; /* the one wanted, from 1; 0 while counting, or waiting for a mistake */
    guint64 until; /* the time at which counting ends, or 0 */
    guint64 visits;
    Instant start, first, latest; /* the first line of all; the first and the latest visit */
    const Finding *finding;       /* whose mistake is waited for */
    LaneMask mistaken;
} Jump;

static gboolean is_on_line(const Jump *jump, const Instant *instant) {
    const Frame *frame = &instant->stack->frames[0];
    return !jump->line || (frame->line == jump->line && g_str_equal(frame->file, jump->file));
}

static void visit(Walk *walk, const Scene *scene) {
    Jump *jump = (Jump *)walk;
    const Instant *instant = scene->instant;
    if (instant->arriving & jump->walk.focus) {
        if (!jump->start.time)
            jump->start = *instant;
        if (is_on_line(jump, instant)) {
            jump->latest = *instant;
            if (++jump->visits == 1)
                jump->first = *instant;
        }
    }
    if ((jump->visit && jump->visits == jump->visit) || instant->time == jump->until)
        walk_end(walk);
}

/* An undefined value is a mistake only where it is used, which is the finding's second place. */
static gboolean is_at_finding(const Finding *finding, const Instant *instant) {
    const Frame *frame = &instant->stack->frames[0];
    for (guint k = 0; k < finding->places->len; k++)
        if (finding_place(finding, k)->line == frame->line &&
            g_str_equal(finding_place(finding, k)->file, frame->file))
            return TRUE;
    return FALSE;
}

static void on_mistake(Walk *walk, const Instant *instant, LaneMask lanes) {
    Jump *jump = (Jump *)walk;
    if (lanes & jump->walk.focus && is_at_finding(jump->finding, instant)) {
        jump->latest = *instant;
        jump->mistaken = lanes & instant->active;
        walk_end(walk);
    }
}

static Jump jump_new(const Debugger *debugger, guint64 block, guint warp, int lane) {
    return (Jump){.walk = {.debuggee = &debugger->debuggee,
                           .block = block,
                           .warp = (int)warp,
                           .visit = visit,
                           .focus = lane < 0 ? ALL_LANES : LANE_BIT(lane)}};
}

static gboolean land(Debugger *debugger, Jump *jump, int lane, GError **error) {
    if (!walk_run(&jump->walk, error))
        return FALSE;
    if (!jump->start.time)
        return fail(error, CUTOR_ERROR_INPUT,
                    "warp %d of block %s runs no line of source: the launch ends before it starts, "
                    "or the kernel has no debug information",
                    jump->walk.warp, COUNT(jump->walk.block));
    if (jump->mistaken)
        debugger->stop = (Stop){jump->latest, STOP_MISTAKE, .lanes = jump->mistaken};
    else if (jump->visits)
        debugger->stop = (Stop){.at = jump->visit ? jump->latest : jump->first};
    else
        debugger->stop = (Stop){jump->start, .reason = STOP_OTHER_PLACE};
    debugger->lane = lane;
    debugger->frame = 0;
    return TRUE;
}

gboolean debugger_restart(Debugger *debugger, GError **error) {
    Jump jump = jump_new(debugger, debugger->stop.at.block, debugger->stop.at.warp, debugger->lane);
    jump.visit = 1;
    return land(debugger, &jump, debugger->lane, error);
}

gboolean debugger_switch(Debugger *debugger, guint64 block, guint warp, int lane, GError **error) {
    const Instant *at = &debugger->stop.at;
    if (block == at->block && warp == at->warp && (lane < 0 || at->active & LANE_BIT(lane))) {
        debugger->stop = (Stop){.at = *at};
        debugger->lane = lane;
        return TRUE;
    }
    Jump count =
        jump_new(debugger, at->block, at->warp, FIRST_LANE(at->active & debugger_focus(debugger)));
    Jump jump = jump_new(debugger, block, warp, lane);
    jump.file = count.file = at->stack->frames[0].file;
    jump.line = count.line = at->stack->frames[0].line;
    count.until = at->time;
    if (!walk_run(&count.walk, error))
        return FALSE;
    jump.visit = MAX(count.visits, 1);
    return land(debugger, &jump, lane, error);
}

static guint64 number_in(Dim3 size, Dim3 place) {
    return ((guint64)place.z * size.y + place.y) * size.x + place.x;
}

gboolean debugger_go_to(Debugger *debugger, const Finding *finding, GError **error) {
    FindingKind kind = finding->kind;
    /* A race's thread is the one that makes the second access. */
    const FindingPlace *place = finding_place(finding, kind == FINDING_RACE);
    if (kind == FINDING_UNWRITTEN || kind == FINDING_LAUNCH || kind == FINDING_API || !place->line)
        return fail(error, CUTOR_ERROR_INPUT,
                    "that finding is about the whole launch, not one line of one thread");
    guint thread = number_in(debugger->debuggee.subject->block, finding->thread);
    Jump jump = jump_new(debugger, number_in(debugger->debuggee.subject->grid, finding->block),
                         thread / WARP_SIZE, (int)(thread % WARP_SIZE));
    jump.file = place->file;
    jump.line = place->line;
    jump.finding = finding;
    if (kind == FINDING_RACE || kind == FINDING_BARRIER || kind == FINDING_HANG)
        jump.visit = 1;
    else
        jump.walk.mistake = on_mistake;
    return land(debugger, &jump, -1, error);
}
