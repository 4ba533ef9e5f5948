/* word.c - each word remembers enough earlier accesses to catch any that races with them.
 *
 * An access replaces those that are ordered before it and that it can stand in for. Of the rest, a
 * word keeps two of each kind, as far apart as can be: whoever is ordered after both of two warps,
 * or of two blocks, is ordered after the others too. So what is found does not depend on the order
 * in which the simulator ran the threads. */
#include "check/race/excuses.h"
#include "check/race/signals.h"
#include "check/race/watch.h"

G_STATIC_ASSERT(ACCESS_LOAD == 0);

#define THREAD_BITS ((Stamp)(THREAD_LIMIT - 1) << THREAD_SHIFT)
#define WARP_BITS ((Stamp)(THREAD_LIMIT - WARP_SIZE) << THREAD_SHIFT)

/* One lane's access. */
typedef struct {
    Watch *watch;
    const AccessEvent *event;
    Watched *array;
    Place *place;
    Stamp block_bits;
    Stamp interval; /* the block's stamps since its last barrier start here */
    Stamp stale;    /* in shared memory, nothing from before that matters */
    gboolean raced;
    guint lane, thread;
    guint64 offset;
    Stamp stamp;
} Probe;

static inline AccessKind kind_of(Stamp stamp) {
    return stamp % (1 << PLACE_SHIFT);
}

static inline Place *place_of(const Probe *probe, Stamp stamp) {
    return probe->watch->detector->places->pdata[stamp_place(stamp)];
}

static inline Moment moment_of(const Probe *probe, Stamp stamp) {
    const Detector *detector = probe->watch->detector;
    return (Moment){stamp >> detector->block_shift, (stamp >> THREAD_SHIFT) % THREAD_LIMIT,
                    stamp >> CLOCK_SHIFT & detector->last_clock};
}

static inline Distance distance_between(const Probe *probe, Stamp a, Stamp b) {
    return (a ^ b) & probe->block_bits ? OTHER_BLOCK : (a ^ b) & WARP_BITS ? SAME_BLOCK : SAME_WARP;
}

static inline gboolean is_own(const Probe *probe, Stamp stamp) {
    return !((stamp ^ probe->stamp) & (probe->block_bits | THREAD_BITS));
}

static void add_conflict(Probe *probe, Stamp old, Distance distance) {
    const BlockOrder *order = &probe->watch->order;
    const Detector *detector = probe->watch->detector;
    Watched *array = probe->array;
    Moment earlier = moment_of(probe, old);
    Conflict conflict = {.earlier = {place_of(probe, old), {earlier.block, earlier.thread}},
                         .later = {probe->place, {order->index, probe->thread}},
                         .offset = probe->offset,
                         .barrier = order->barrier_site,
                         .distance = distance};
    probe->raced = TRUE;
    if (!array->contest)
        array->contest = contests_find(detector->contests, array->region);
    *detector->contested = TRUE;
    if (contest_count(array->contest, &conflict, order->warp_count)) {
        conflict.unfenced = signals_fenced(order, earlier) ? VALUE_IS_DATA : signals_use(order);
        g_array_append_val(array->contest->conflicts, conflict);
    }
}

static gboolean stores_same_value(const Probe *probe, Stamp old) {
    const AccessEvent *event = probe->event;
    guint other = (old >> THREAD_SHIFT) % WARP_SIZE;
    gboolean same_instruction = !((old ^ probe->stamp) & ~(THREAD_BITS & ~WARP_BITS)) &&
                                other < probe->lane && event->at.active & LANE_BIT(other) &&
                                access_offset(event, other) == probe->offset;
    return same_instruction ? lanes_store_alike(event, probe->lane, other)
                            : stores_present_value(event, probe->lane);
}

/* Several threads may store one value and each read it back. The word has room for only two of
 * them, so for the others it is enough that they have been at that store too. */
static gboolean reads_own_value(const Probe *probe, const Stamp *stamps, guint count) {
    const Watch *watch = probe->watch;
    const BlockOrder *order = &watch->order;
    guint warp = probe->event->at.warp, visited = 0;
    for (guint i = 0; i < count; i++) {
        if (kind_of(stamps[i]) != ACCESS_STORE)
            continue;
        const Visit *visit = &watch->visits[warp][stamp_place(stamps[i]) % VISITS];
        if (is_own(probe, stamps[i]) &&
            stamps[i] >= stamp_at(watch, MAX(order->met, order->warps[warp].met)))
            return TRUE;
        visited += visit->place == place_of(probe, stamps[i]) && visit->barrier == order->barrier &&
                   visit->lanes & LANE_BIT(probe->lane);
    }
    return visited == 2;
}

static gboolean is_signalling(const Probe *probe, Place *other, Distance distance) {
    const BlockOrder *order = &probe->watch->order;
    const Region *region = probe->array->region;
    if (are_signals(other, probe->place, distance))
        return TRUE;
    /* Whoever has waited for a word, or learnt from it that all others have been there, may then
     * use it freely. */
    if (other->strong && probe->place->strong &&
        signals_awaited(order, probe->thread, region, probe->offset))
        return TRUE;
    return other->kind == ACCESS_ATOMIC && place_use(other) >= VALUE_IS_TESTED &&
           signals_counted(order, region, probe->offset);
}

/* For two accesses that nothing orders, and that are not both reads. TRUE if they race. */
static gboolean judge(Probe *probe, Stamp old) {
    Place *place = probe->place, *other = place_of(probe, old);
    Distance distance = distance_between(probe, old, probe->stamp);
    place->collides |= other == place;
    if ((place->strong || other->strong) && is_signalling(probe, other, distance))
        return FALSE;
    if (other->kind == ACCESS_STORE && place->kind == ACCESS_STORE && stores_same_value(probe, old))
        return FALSE;
    add_conflict(probe, old, distance);
    return TRUE;
}

static inline gboolean is_ordered(const Probe *probe, Stamp old) {
    const BlockOrder *order = &probe->watch->order;
    if (!((old ^ probe->stamp) & probe->block_bits) &&
        (old < probe->interval || is_own(probe, old)))
        return TRUE;
    if (order->clock == order->barrier && !order->threads)
        return FALSE;
    Moment earlier = moment_of(probe, old);
    return order_has_met(order, earlier, probe->thread) ||
           (order->threads &&
            signals_order(order, earlier, place_of(probe, old)->strong, probe->thread));
}

/* Adds the access, unless two of its kind are there that lie at least as far apart. */
static inline guint remember(const Probe *probe, Stamp *stamps, guint count) {
    Stamp *peers[2];
    guint peer_count = 0;
    for (guint i = 0; i < count; i++)
        if (kind_of(stamps[i]) == kind_of(probe->stamp))
            peers[peer_count++] = &stamps[i];
    if (peer_count < 2)
        stamps[count++] = probe->stamp;
    else if (distance_between(probe, *peers[0], probe->stamp) >
             distance_between(probe, *peers[0], *peers[1]))
        *peers[1] = probe->stamp;
    return count;
}

static G_GNUC_NO_INLINE void check_word(Probe *probe, ShadowPage *page, guint word) {
    Stamp stamps[SHADOW_PLANES];
    guint old_count = 0, count = 0, kept = 0;
    for (; old_count < SHADOW_PLANES && page->planes[old_count] && page->planes[old_count][word];
         old_count++) {
        stamps[count] = page->planes[old_count][word];
        count += stamps[count] >= probe->stale;
    }
    AccessKind kind = kind_of(probe->stamp);
    if (kind == ACCESS_LOAD && reads_own_value(probe, stamps, count))
        return;

    gboolean raced = FALSE;
    for (guint i = 0; i < count; i++) {
        Stamp old = stamps[i];
        gboolean ordered = is_ordered(probe, old);
        gboolean races =
            !ordered && (kind != ACCESS_LOAD || kind_of(old) != ACCESS_LOAD) && judge(probe, old);
        if (kind == ACCESS_STORE && kind_of(old) == ACCESS_LOAD && !probe->place->updates &&
            is_own(probe, old))
            probe->place->updates = place_of(probe, old);
        if (kind == ACCESS_STORE ? !ordered && !races : !ordered || kind != kind_of(old))
            stamps[kept++] = old;
        raced |= races;
    }
    /* A read that has raced is not kept: the write that it met will catch the next one. */
    if (!raced || kind != ACCESS_LOAD)
        shadow_write(probe->array->shadow, page, word, old_count, stamps,
                     remember(probe, stamps, kept));
}

/* The commonest case: the word is new, or has only an access of this thread's to replace. */
static inline gboolean is_private(const Probe *probe, Stamp first) {
    AccessKind kind = kind_of(probe->stamp);
    return !first || first < probe->stale ||
           (is_own(probe, first) &&
            (kind_of(first) == kind || (kind == ACCESS_STORE && probe->place->updates)));
}

/* The next commonest: one more read of a word whose two reads stand for it already. */
static inline gboolean is_well_read(const Probe *probe, Stamp first, Stamp second) {
    const BlockOrder *order = &probe->watch->order;
    if (kind_of(probe->stamp | first | second) != ACCESS_LOAD)
        return FALSE;
    Distance apart = distance_between(probe, first, second);
    if (apart == OTHER_BLOCK)
        return !order->threads;
    return MIN(first, second) >= probe->interval &&
           distance_between(probe, first, probe->stamp) <= apart &&
           (apart == SAME_BLOCK || order->clock == order->barrier);
}

static inline void check_lane(Probe *probe) {
    guint size = probe->event->size;
    guint word_shift = __builtin_ctzll(size | probe->offset);
    for (guint64 at = probe->offset; at < probe->offset + size;) {
        ShadowPage *page = shadow_page(probe->array->shadow, at, word_shift);
        guint word = at % SHADOW_PAGE >> page->word_shift;
        Stamp first = page->planes[0][word], second = page->planes[1] ? page->planes[1][word] : 0;
        if (!second && is_private(probe, first))
            page->planes[0][word] = probe->stamp;
        else if (!second || (page->planes[2] && page->planes[2][word]) ||
                 !is_well_read(probe, first, second))
            check_word(probe, page, word);
        at += 1u << page->word_shift;
    }
}

void check_words(Watch *watch, Watched *array, const AccessEvent *event, Stamp stamp) {
    Probe probe = {.watch = watch,
                   .event = event,
                   .array = array,
                   .block_bits = G_MAXUINT64 << watch->detector->block_shift,
                   .interval = stamp_at(watch, watch->order.barrier)};
    probe.place = place_of(&probe, stamp);
    probe.stale = event->region->space == PTX_SHARED ? probe.interval : 0;

    /* When all lanes read or add to one word, two stand for the rest. */
    gboolean alike = !event->deltas && event->step == 0 && event->kind != ACCESS_STORE;
    guint checked = 0;
    FOR_EACH_LANE (lane, event->at.active) {
        if (alike && checked++ == 2 && !probe.raced)
            break;
        probe.lane = lane;
        probe.thread = event->at.warp * WARP_SIZE + lane;
        probe.offset = access_offset(event, lane);
        probe.stamp = stamp | (Stamp)probe.thread << THREAD_SHIFT;
        check_lane(&probe);
    }
}
