/* sync.c - the *_sync instructions: lanes wait for those in their mask, then exchange values.
 * Lanes may come by different instructions of one kind, as on GPUs since sm_70. Lanes that have
 * exited are not waited for. */
#include "sim/run/machine.h"

enum {
    MASK,
    SENT,
    ARGUMENT,
    SEGMENTS
};

/* The lanes that have met, each at its own step. */
typedef struct {
    LaneMask lanes, mask;
    Group parts[WARP_SIZE];
    guint part_count;
    guint64 sent[WARP_SIZE], received[WARP_SIZE];
    guint32 arguments[WARP_SIZE], segments[WARP_SIZE];
    guint8 sources[WARP_SIZE];
    LaneMask flags;  /* the second result */
    LaneMask absent; /* lanes whose source did not take part */
    Taint sent_taint;
} Meeting;

static const guint32 *words(const Warp *warp, const Step *step, guint source) {
    return warp_register(warp, step->from[source]);
}

static gboolean is_shuffle(SyncKind kind) {
    return kind >= SYNC_INDEX && kind <= SYNC_XOR;
}

static void collect(const Warp *warp, Meeting *meeting) {
    for (const Group *part = meeting->parts; part < meeting->parts + meeting->part_count; part++) {
        const Step *step = part->at;
        LaneValues sent = warp_values(warp, step->sources[SENT]);
        FOR_EACH_LANE (lane, sent.lanes ? part->lanes : 0)
            meeting->sent[lane] = lane_value(&sent, lane);
        FOR_EACH_LANE (lane, is_shuffle(step->sync.kind) ? part->lanes : 0) {
            meeting->arguments[lane] = words(warp, step, ARGUMENT)[lane];
            meeting->segments[lane] = words(warp, step, SEGMENTS)[lane];
        }
        meeting->sent_taint =
            taint_join(meeting->sent_taint, taint_in(warp, step->sources[SENT], part->lanes));
    }
}

/* As the PTX ISA defines shfl.sync. */
static void shuffle(Meeting *meeting, SyncKind kind) {
    FOR_EACH_LANE (lane, meeting->lanes) {
        int own = (int)lane, b = meeting->arguments[lane] & 31,
            segment = meeting->segments[lane] >> 8 & 31;
        int least = own & segment, limit = least | (meeting->segments[lane] & 31 & ~segment);
        int source = kind == SYNC_UP     ? own - b
                     : kind == SYNC_DOWN ? own + b
                     : kind == SYNC_XOR  ? own ^ b
                                         : least | (b & ~segment);
        gboolean in_range = kind == SYNC_UP ? source >= limit : source <= limit;
        source = in_range ? source : own;
        gboolean there = meeting->lanes >> source & 1;
        meeting->sources[lane] = source;
        meeting->received[lane] = there ? meeting->sent[source] : 0;
        meeting->flags |= (LaneMask)in_range << lane;
        meeting->absent |= (LaneMask)!there << lane;
    }
}

static LaneMask lanes_sending(const Meeting *meeting, guint64 value) {
    LaneMask lanes = 0;
    FOR_EACH_LANE (lane, meeting->lanes)
        lanes |= (LaneMask)(meeting->sent[lane] == value) << lane;
    return lanes;
}

/* What every lane receives, where all receive the same. */
static guint64 outcome(const Meeting *meeting, const Step *step) {
    LaneMask all = meeting->lanes;
    guint64 first = meeting->sent[FIRST_LANE(all)];
    switch (step->sync.kind) {
    case SYNC_BALLOT:
        return lanes_sending(meeting, TRUE);
    case SYNC_ANY:
        return lanes_sending(meeting, TRUE) != 0;
    case SYNC_ALL:
        return lanes_sending(meeting, TRUE) == all;
    case SYNC_UNIFORM:
        return lanes_sending(meeting, first) == all;
    case SYNC_MATCH_ALL:
        return lanes_sending(meeting, first) == all ? all : 0;
    case SYNC_REDUCE:
        FOR_EACH_LANE (lane, all & (all - 1))
            first = step->sync.function(first, meeting->sent[lane], 0, FALSE);
        return first;
    default:
        return 0;
    }
}

static void exchange(Meeting *meeting) {
    const Step *step = meeting->parts[0].at;
    if (is_shuffle(step->sync.kind)) {
        shuffle(meeting, step->sync.kind);
        return;
    }
    guint64 common = outcome(meeting, step);
    FOR_EACH_LANE (lane, meeting->lanes)
        meeting->received[lane] = step->sync.kind == SYNC_MATCH_ANY
                                      ? lanes_sending(meeting, meeting->sent[lane])
                                      : common;
    meeting->flags = common ? meeting->lanes : 0;
}

static Taint received_taint(Warp *warp, const Meeting *meeting, const Group *part) {
    LaneMask absent = meeting->absent & part->lanes;
    gboolean shuffles = is_shuffle(part->at->sync.kind);
    Taint taint = {0, meeting->sent_taint.origin,
                   shuffles && !absent ? meeting->sent_taint.bits : ALL_BITS};
    FOR_EACH_LANE (lane, meeting->sent_taint.lanes ? part->lanes : 0)
        if (!shuffles || meeting->sent_taint.lanes >> meeting->sources[lane] & 1)
            taint.lanes |= LANE_BIT(lane);
    if (absent && (!taint.lanes || FIRST_LANE(absent) < FIRST_LANE(taint.lanes))) {
        guint source = meeting->sources[FIRST_LANE(absent)];
        taint.origin = origin_add(warp, part->at,
                                  &(Origin){.kind = ORIGIN_SHUFFLE,
                                            .thread = warp->index * WARP_SIZE + FIRST_LANE(absent),
                                            .source_lane = source,
                                            .mask = meeting->mask,
                                            .source_exited = !(warp->live >> source & 1)});
    }
    taint.lanes |= absent;
    return taint;
}

static void deliver(Warp *warp, const Meeting *meeting, const Group *part) {
    const Step *step = part->at;
    if (step->width == 4) {
        guint32 *result = warp_register(warp, step->to[0]);
        FOR_EACH_LANE (lane, part->lanes)
            result[lane] = meeting->received[lane];
    } else {
        FOR_EACH_LANE (lane, step->results[0] ? part->lanes : 0)
            warp_write(warp, step->results[0], lane, meeting->received[lane]);
    }
    if (step->results[1]) {
        LaneMask *flags = warp_register(warp, step->to[1]);
        *flags = (*flags & ~part->lanes) | (meeting->flags & part->lanes);
    }
    if (warp->block->wanted.undefined && step->results[0]) {
        taint_lanes(warp, step->results[0], part->lanes, received_taint(warp, meeting, part));
        taint_lanes(warp, step->results[1], part->lanes, (Taint){0});
    }
}

static void announce(Warp *warp, const Meeting *meeting) {
    const Step *step = meeting->parts[0].at;
    gboolean shuffles = is_shuffle(step->sync.kind);
    SyncEvent event = {.at = warp_event(warp, step, meeting->lanes),
                       .kind = step->sync.kind,
                       .mask = meeting->mask,
                       .live = warp->live,
                       .undefined = meeting->absent,
                       .sent_undefined = meeting->sent_taint.lanes,
                       .sent = meeting->sent,
                       .received = meeting->received,
                       .source = shuffles ? meeting->sources : NULL,
                       .argument = shuffles ? meeting->arguments : NULL,
                       .width =
                           WARP_SIZE - (meeting->segments[FIRST_LANE(meeting->lanes)] >> 8 & 31),
                       .sent_id = warp_values(warp, step->sources[SENT]).id,
                       .received_id = step->results[0]};
    NOTIFY_CHECKED(warp->block, sync, &event);
}

static void meet(Warp *warp, Meeting *meeting) {
    collect(warp, meeting);
    exchange(meeting);
    if (warp->block->observer_count)
        announce(warp, meeting);
    for (guint i = 0; i < meeting->part_count; i++)
        deliver(warp, meeting, &meeting->parts[i]);
}

static LaneMask lanes_with_mask(const Warp *warp, const Step *step, LaneMask lanes, LaneMask mask) {
    const guint32 *masks = words(warp, step, MASK);
    LaneMask same = 0;
    FOR_EACH_LANE (lane, lanes)
        same |= (LaneMask)(masks[lane] == mask) << lane;
    return same;
}

/* All waiting lanes that belong with `lane` of the group at `step`. */
static void convene(const Warp *warp, const Step *step, guint lane, Meeting *meeting) {
    *meeting = (Meeting){.mask = words(warp, step, MASK)[lane]};
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        if (group->state != GROUP_AT_SYNC || group->at->sync.kind != step->sync.kind)
            continue;
        LaneMask lanes = lanes_with_mask(warp, group->at, group->lanes, meeting->mask);
        if (lanes)
            meeting->parts[meeting->part_count++] = (Group){group->at, lanes, GROUP_AT_SYNC};
        meeting->lanes |= lanes;
    }
}

static void meet_and_release(Warp *warp, Meeting *meeting) {
    meet(warp, meeting);
    for (const Group *part = meeting->parts; part < meeting->parts + meeting->part_count; part++) {
        warp_unpark(warp, part->at, part->lanes, GROUP_AT_SYNC);
        warp_park(warp, part->at + 1, part->lanes, GROUP_READY);
    }
}

static const Group *group_of(const Warp *warp, guint lane) {
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->lanes >> lane & 1)
            return group;
    return NULL;
}

static LaneMask waiting_lanes(const Warp *warp) {
    LaneMask lanes = 0;
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        lanes |= group->state == GROUP_AT_SYNC ? group->lanes : 0;
    return lanes;
}

void sync_retry(Warp *warp) {
    Meeting meeting;
    for (LaneMask left = waiting_lanes(warp); left; left &= ~meeting.lanes) {
        convene(warp, group_of(warp, FIRST_LANE(left))->at, FIRST_LANE(left), &meeting);
        if (!(meeting.mask & warp->live & ~meeting.lanes))
            meet_and_release(warp, &meeting);
    }
}

static void report_mask(Warp *warp, const MaskEvent *event) {
    if (!warp->block->pass->launch->unchecked && !trial_gives_up(warp->block))
        NOTIFY(warp->block, wrong_mask, event);
}

gboolean sync_force(Warp *warp) {
    const Group *first = NULL;
    FOR_EACH_LANE (lane, waiting_lanes(warp))
        if (!first || group_of(warp, lane)->at < first->at)
            first = group_of(warp, lane);
    if (!first)
        return FALSE;
    Meeting meeting;
    convene(warp, first->at, FIRST_LANE(first->lanes), &meeting);
    LaneMask missing = meeting.mask & warp->live & ~meeting.lanes;
    if (missing)
        report_mask(warp,
                    &(MaskEvent){.at = warp_event(warp, first->at, meeting.lanes),
                                 .kind = first->at->sync.kind,
                                 .mask = meeting.mask,
                                 .missing = missing,
                                 .missing_at = group_of(warp, FIRST_LANE(missing))->at->site});
    meet_and_release(warp, &meeting);
    return TRUE;
}

const Step *sync_arrive(Warp *warp, const Step *step) {
    const guint32 *masks = words(warp, step, MASK);
    LaneMask active = warp->active, mask = masks[FIRST_LANE(active)], outside = 0, differences = 0;
    FOR_EACH_LANE (lane, active) {
        outside |= ~masks[lane] & LANE_BIT(lane);
        differences |= masks[lane] ^ mask;
    }
    if (outside)
        report_mask(warp, &(MaskEvent){.at = warp_event(warp, step, active),
                                       .kind = step->sync.kind,
                                       .mask = masks[FIRST_LANE(outside)],
                                       .outside = outside});
    if (outside || (!differences && (mask & warp->live) == active)) {
        meet(warp,
             &(Meeting){.lanes = active, .mask = mask, .parts = {{step, active}}, .part_count = 1});
        return step + 1;
    }
    warp_park(warp, step, active, GROUP_AT_SYNC);
    sync_retry(warp);
    return warp->end;
}
