/* detector.c - each word remembers enough earlier accesses to catch any that races with them.
 *
 * An access replaces those that are ordered before it and that it can stand in for. Of the rest, a
 * word keeps two of each kind, as far apart as can be: whoever is ordered after both of two warps,
 * or of two blocks, is ordered after the others too. So what is found does not depend on the order
 * in which the simulator ran the threads. */
#include "check/race/detector.h"

#include "check/race/excuses.h"
#include "check/race/shadow.h"
#include "check/race/signals.h"

#include <string.h>

/* A Stamp, from its low bits up: place, thread, clock, block. */
enum {
    PLACE_BITS = 12,
    THREAD_BITS = 10,
    CLOCK_SHIFT = PLACE_BITS + THREAD_BITS,
    MOST_BLOCK_BITS = 30,
    MOST_CONFLICTS = 256, /* per array */
    VISITS = 16,
};

/* The lanes of a warp that have been at a store since the last barrier. */
typedef struct {
    const Place *place;
    guint32 barrier;
    LaneMask lanes;
} Visit;

/* A region, for all blocks or, if it is shared memory, for one. */
typedef struct {
    const Region *region;
    Shadow *shadow;
    Contest *contest;
} Array;

struct Watch {
    gboolean in_trial;
    Detector *detector;
    GHashTable *shared; /* Array by Region. A later block takes it over, stale stamps and all */
    Array *recent;
    BlockOrder order;
    Visit visits[][VISITS];
};

struct Detector {
    const LaunchInfo *launch;
    guint block_shift;
    guint32 last_clock;
    guint16 *place_of_site;
    GPtrArray *places; /* number 0 is none */
    GHashTable *global;
    GPtrArray *watches, *idle;
    GPtrArray *contests;
    Signals *signals;
};

/* One lane's access to one word. */
typedef struct {
    Watch *watch;
    const AccessEvent *event;
    Array *array;
    Place *place;
    gboolean shared, raced;
    guint lane, thread;
    guint64 offset;
    Stamp stamp;
} Probe;

typedef struct {
    Stamp stamp;
    Place *place;
    Moment moment;
} Record;

static void array_free(gpointer data) {
    Array *array = data;
    shadow_free(array->shadow);
    g_free(array);
}

static void watch_free(gpointer data) {
    Watch *watch = data;
    g_hash_table_unref(watch->shared);
    g_free(watch);
}

static void contest_free(gpointer data) {
    Contest *contest = data;
    g_array_unref(contest->conflicts);
    census_clear(&contest->threads);
    census_clear(&contest->elements);
    g_free(contest);
}

Detector *detector_new(const LaunchInfo *launch) {
    Detector *detector = g_new0(Detector, 1);
    guint block_bits = CLAMP(g_bit_storage(dim3_volume(launch->grid)), 11, MOST_BLOCK_BITS);
    detector->launch = launch;
    detector->block_shift = 64 - block_bits;
    detector->last_clock = (1u << (detector->block_shift - CLOCK_SHIFT)) - 1;
    detector->place_of_site = g_new0(guint16, launch->site_count);
    detector->places = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(detector->places, NULL);
    detector->global = g_hash_table_new_full(NULL, NULL, NULL, array_free);
    detector->watches = g_ptr_array_new_with_free_func(watch_free);
    detector->idle = g_ptr_array_new();
    detector->contests = g_ptr_array_new_with_free_func(contest_free);
    detector->signals = signals_new();
    return detector;
}

void detector_free(Detector *detector) {
    g_free(detector->place_of_site);
    g_ptr_array_unref(detector->places);
    g_hash_table_unref(detector->global);
    g_ptr_array_unref(detector->watches);
    g_ptr_array_unref(detector->idle);
    g_ptr_array_unref(detector->contests);
    signals_free(detector->signals);
    g_free(detector);
}

const GPtrArray *detector_contests(const Detector *detector) {
    return detector->contests;
}

Watch *detector_block_begin(Detector *detector, guint64 index) {
    guint warps = detector->launch->warps;
    Watch *watch;
    if (detector->idle->len > 0) {
        watch = g_ptr_array_steal_index_fast(detector->idle, detector->idle->len - 1);
        memset(watch->visits, 0, warps * sizeof watch->visits[0]);
    } else {
        watch = g_malloc0(sizeof(Watch) + warps * sizeof watch->visits[0]);
        watch->detector = detector;
        watch->shared = g_hash_table_new_full(NULL, NULL, NULL, array_free);
        g_ptr_array_add(detector->watches, watch);
    }
    order_begin(&watch->order, detector->signals, index % (1u << MOST_BLOCK_BITS), warps);
    return watch;
}

void detector_block_end(Watch *watch) {
    order_end(&watch->order);
    g_ptr_array_add(watch->detector->idle, watch);
}

BlockOrder *detector_order(Watch *watch) {
    return &watch->order;
}

static Array *find_array(Watch *watch, const Region *region) {
    if (watch->recent && watch->recent->region == region)
        return watch->recent;
    GHashTable *arrays = region->space == PTX_SHARED ? watch->shared : watch->detector->global;
    Array *array = g_hash_table_lookup(arrays, region);
    if (!array) {
        array = g_new(Array, 1);
        *array = (Array){region, shadow_new(region->size), NULL};
        g_hash_table_insert(arrays, (gpointer)region, array);
    }
    return watch->recent = array;
}

/* The number of the event's place; 0 once there are too many. */
static guint number_place(Detector *detector, const AccessEvent *event) {
    static const char *const deciding[] = {"cas", "min", "max", "and", "or", NULL};
    guint16 *number = &detector->place_of_site[event->at.site->index];
    if (*number || detector->places->len == 1 << PLACE_BITS)
        return *number;
    gboolean atomic = event->kind == ACCESS_ATOMIC;
    Place place = {.site = event->at.site,
                   .kind = event->kind,
                   .order = event->order,
                   .scope = event->scope,
                   .size = event->size,
                   .strong = atomic || event->order != ORDER_PLAIN,
                   .decides =
                       atomic && (g_strv_contains(deciding, event->operation) ||
                                  (g_str_equal(event->operation, "exch") && event->result_used))};
    *number = detector->places->len;
    g_ptr_array_add(detector->places, g_memdup2(&place, sizeof place));
    return *number;
}

static inline Record decode(const Detector *detector, Stamp stamp) {
    return (Record){stamp,
                    detector->places->pdata[stamp % (1 << PLACE_BITS)],
                    {stamp >> detector->block_shift, (stamp >> PLACE_BITS) % (1 << THREAD_BITS),
                     stamp >> CLOCK_SHIFT & detector->last_clock}};
}

static inline Distance distance_between(Moment a, Moment b) {
    if (a.block != b.block)
        return OTHER_BLOCK;
    return a.thread / WARP_SIZE == b.thread / WARP_SIZE ? SAME_WARP : SAME_BLOCK;
}

static inline Moment probe_moment(const Probe *probe) {
    return (Moment){probe->watch->order.index, probe->thread, probe->watch->order.clock};
}

static Contest *find_contest(Detector *detector, Array *array) {
    for (guint i = 0; !array->contest && i < detector->contests->len; i++) {
        Contest *contest = detector->contests->pdata[i];
        if (contest->region == array->region ||
            (contest->region->kind == REGION_HEAP && array->region->kind == REGION_HEAP))
            array->contest = contest;
    }
    if (!array->contest) {
        array->contest = g_new0(Contest, 1);
        array->contest->region = array->region;
        array->contest->conflicts = g_array_new(FALSE, FALSE, sizeof(Conflict));
        g_ptr_array_add(detector->contests, array->contest);
    }
    return array->contest;
}

static void count_thread(Contest *contest, const LaunchInfo *launch, Moment moment) {
    census_add(&contest->threads, moment.block * launch->warps + moment.thread / WARP_SIZE,
               LANE_BIT(moment.thread % WARP_SIZE));
}

static void add_conflict(Probe *probe, const Record *old, Distance distance) {
    const BlockOrder *order = &probe->watch->order;
    Detector *detector = probe->watch->detector;
    Contest *contest = find_contest(detector, probe->array);
    guint64 element = probe->offset / probe->event->size;
    probe->raced = TRUE;
    count_thread(contest, detector->launch, old->moment);
    count_thread(contest, detector->launch, probe_moment(probe));
    census_add(&contest->elements, element / 32, 1u << element % 32);
    contest->farthest = MAX(contest->farthest, distance);
    contest->mixes_threads |= old->moment.thread != probe->thread;

    for (guint i = 0; i < contest->conflicts->len; i++) {
        const Conflict *known = &g_array_index(contest->conflicts, Conflict, i);
        if (known->earlier.place == old->place && known->later.place == probe->place &&
            known->distance == distance)
            return;
    }
    Conflict conflict = {{old->place, {old->moment.block, old->moment.thread}},
                         {probe->place, {order->index, probe->thread}},
                         probe->offset,
                         order->barrier_site,
                         signals_fenced(order, old->moment) ? VALUE_IS_DATA : signals_use(order),
                         distance};
    if (contest->conflicts->len < MOST_CONFLICTS)
        g_array_append_val(contest->conflicts, conflict);
}

static Visit *find_visit(const Probe *probe, Stamp stamp) {
    return &probe->watch->visits[probe->event->at.warp][stamp % VISITS];
}

static gboolean stores_same_value(const Probe *probe, const Record *old) {
    const AccessEvent *event = probe->event;
    guint other = old->moment.thread % WARP_SIZE;
    gboolean same_instruction = old->place == probe->place && other < probe->lane &&
                                distance_between(old->moment, probe_moment(probe)) == SAME_WARP &&
                                event->at.active & LANE_BIT(other) &&
                                access_offset(event, other) == probe->offset;
    return same_instruction ? lanes_store_alike(event, probe->lane, other)
                            : stores_present_value(event, probe->lane);
}

/* Several threads may store one value and each read it back. The word has room for only two of
 * them, so for the others it is enough that they have been at that store too. */
static gboolean reads_own_value(const Probe *probe, const Record *records, guint count) {
    const BlockOrder *order = &probe->watch->order;
    guint visited = 0;
    for (guint i = 0; i < count; i++) {
        const Record *old = &records[i];
        const Visit *visit = find_visit(probe, old->stamp);
        if (old->place->kind != ACCESS_STORE)
            continue;
        if (old->moment.block == order->index && old->moment.thread == probe->thread &&
            old->moment.clock >= MAX(order->met, order->warps[probe->event->at.warp].met))
            return TRUE;
        visited += visit->place == old->place && visit->barrier == order->barrier &&
                   visit->lanes & LANE_BIT(probe->lane);
    }
    return visited == 2;
}

/* Whoever learns from a counter that all others have been there may then use it freely. */
static gboolean is_last_in(const Probe *probe, const Record *old) {
    return old->place->kind == ACCESS_ATOMIC && place_use(old->place) >= VALUE_IS_TESTED &&
           signals_counted(&probe->watch->order, probe->array->region, probe->offset);
}

/* For two accesses that nothing orders. TRUE if they race. */
static gboolean judge(Probe *probe, const Record *old) {
    Place *place = probe->place;
    Distance distance = distance_between(old->moment, probe_moment(probe));
    place->collides |= old->place == place;
    if (are_signals(old->place, place, distance) || is_last_in(probe, old) ||
        (old->place->strong && place->strong &&
         signals_awaited(&probe->watch->order, probe->thread, probe->array->region, probe->offset)))
        return FALSE;
    if (old->place->kind == ACCESS_STORE && place->kind == ACCESS_STORE &&
        stores_same_value(probe, old))
        return FALSE;
    add_conflict(probe, old, distance);
    return TRUE;
}

static inline gboolean is_ordered(const Probe *probe, const Record *old) {
    const BlockOrder *order = &probe->watch->order;
    return order_in_block(order, old->moment, probe->thread) ||
           (order->threads && signals_order(order, old->moment, old->place->strong, probe->thread));
}

/* The word's accesses that still matter. In shared memory a barrier ends all that came before. */
static inline guint read_word(const Probe *probe, const ShadowPage *page, guint word,
                              Record *records) {
    const BlockOrder *order = &probe->watch->order;
    guint count = 0;
    for (guint i = 0; i < SHADOW_PLANES && page->planes[i] && page->planes[i][word]; i++) {
        records[count] = decode(probe->watch->detector, page->planes[i][word]);
        Moment moment = records[count].moment;
        count += !probe->shared || (moment.block == order->index && moment.clock >= order->barrier);
    }
    return count;
}

static inline void write_word(ShadowPage *page, guint word, const Record *records, guint count) {
    for (guint i = 0; i < count; i++) {
        if (!page->planes[i])
            shadow_add_plane(page, i);
        page->planes[i][word] = records[i].stamp;
    }
    if (count < SHADOW_PLANES && page->planes[count])
        page->planes[count][word] = 0;
}

/* Adds the access, unless two of its kind are there that lie at least as far apart. */
static inline guint remember(const Probe *probe, Record *records, guint count) {
    Record *peers[2];
    guint peer_count = 0;
    for (guint i = 0; i < count; i++)
        if (records[i].place->kind == probe->place->kind)
            peers[peer_count++] = &records[i];
    if (peer_count < 2)
        records[count++].stamp = probe->stamp;
    else if (distance_between(peers[0]->moment, probe_moment(probe)) >
             distance_between(peers[0]->moment, peers[1]->moment))
        peers[1]->stamp = probe->stamp;
    return count;
}

static void check_word(Probe *probe, ShadowPage *page, guint word) {
    Record records[SHADOW_PLANES];
    guint count = read_word(probe, page, word, records), kept = 0;
    AccessKind kind = probe->place->kind;
    if (kind == ACCESS_LOAD && reads_own_value(probe, records, count))
        return;

    gboolean raced = FALSE;
    for (guint i = 0; i < count; i++) {
        const Record *old = &records[i];
        AccessKind old_kind = old->place->kind;
        gboolean ordered = is_ordered(probe, old);
        gboolean races =
            !ordered && (kind != ACCESS_LOAD || old_kind != ACCESS_LOAD) && judge(probe, old);
        if (kind == ACCESS_STORE && old_kind == ACCESS_LOAD && !probe->place->updates &&
            old->moment.thread == probe->thread && old->moment.block == probe->watch->order.index)
            probe->place->updates = old->place;
        if (kind == ACCESS_STORE ? !ordered && !races : !ordered || kind != old_kind)
            records[kept++] = *old;
        raced |= races;
    }
    /* A read that has raced is not kept: the write that it met will catch the next one. */
    if (!raced || kind != ACCESS_LOAD)
        write_word(page, word, records, remember(probe, records, kept));
}

static inline void check_lane(Probe *probe) {
    guint size = probe->event->size;
    guint word_shift = __builtin_ctzll(size | probe->offset);
    for (guint64 at = probe->offset; at < probe->offset + size;) {
        ShadowPage *page = shadow_page(probe->array->shadow, at, word_shift);
        guint word = at % SHADOW_PAGE >> page->word_shift;
        if (page->planes[0][word])
            check_word(probe, page, word);
        else
            page->planes[0][word] = probe->stamp;
        at += 1u << page->word_shift;
    }
}

static void note_store(const Probe *probe) {
    const AccessEvent *event = probe->event;
    Place *place = probe->place;
    Visit *visit = find_visit(probe, probe->stamp);
    guint32 barrier = probe->watch->order.barrier;
    if (visit->place != place || visit->barrier != barrier)
        *visit = (Visit){place, barrier, 0};
    place->repeats |= (visit->lanes & event->at.active) != 0;
    visit->lanes |= event->at.active;

    FOR_EACH_LANE (lane, place->varies ? 0 : event->at.active) {
        guint64 value = lane_value(&event->values[0], lane);
        place->varies |= place->has_value && value != place->value;
        place->has_value = TRUE;
        place->value = value;
    }
}

void detector_access(Watch *watch, const AccessEvent *event) {
    Detector *detector = watch->detector;
    guint number = number_place(detector, event);
    if (!number)
        return;
    Stamp stamp = watch->order.index << detector->block_shift |
                  (Stamp)MIN(watch->order.clock, detector->last_clock) << CLOCK_SHIFT | number;
    Probe probe = {.watch = watch,
                   .event = event,
                   .array = find_array(watch, event->region),
                   .place = detector->places->pdata[number],
                   .shared = event->region->space == PTX_SHARED,
                   .stamp = stamp};
    if (event->kind == ACCESS_STORE)
        note_store(&probe);

    /* When all lanes read or add to one word, two stand for the rest. */
    gboolean alike = !event->deltas && event->step == 0 && event->kind != ACCESS_STORE;
    guint checked = 0;
    FOR_EACH_LANE (lane, event->at.active) {
        if (alike && checked++ == 2 && !probe.raced)
            break;
        probe.lane = lane;
        probe.thread = event->at.warp * WARP_SIZE + lane;
        probe.offset = access_offset(event, lane);
        probe.stamp = stamp | probe.thread << PLACE_BITS;
        check_lane(&probe);
    }
    if (probe.place->strong)
        signals_access(&watch->order, event, place_use(probe.place));
}
