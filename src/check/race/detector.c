/* detector.c - the running blocks, the arrays that they reach, and the places that they do it from.
 */
#include "check/race/signals.h"
#include "check/race/watch.h"

#include <string.h>

enum {
    LEAST_BLOCK_BITS = 9, /* so that a clock fits 31 bits */
    MOST_BLOCK_BITS = 28,
};

static void array_free(gpointer data) {
    Watched *array = data;
    shadow_free(array->shadow);
    g_free(array);
}

static void watch_free(gpointer data) {
    Watch *watch = data;
    g_hash_table_unref(watch->shared);
    g_free(watch);
}

Detector *detector_new(const LaunchInfo *launch, gboolean *contested) {
    Detector *detector = g_new0(Detector, 1);
    detector->contested = contested;
    guint block_bits =
        CLAMP(g_bit_storage(dim3_volume(launch->grid)), LEAST_BLOCK_BITS, MOST_BLOCK_BITS);
    detector->launch = launch;
    detector->block_shift = 64 - block_bits;
    detector->last_clock = (1u << (detector->block_shift - CLOCK_SHIFT)) - 1;
    detector->place_of_site = g_new0(guint16, launch->site_count);
    detector->places = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(detector->places, NULL);
    detector->global = g_hash_table_new_full(NULL, NULL, NULL, array_free);
    detector->watches = g_ptr_array_new_with_free_func(watch_free);
    detector->idle = g_ptr_array_new();
    detector->contests = contests_new();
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

static Watched *find_array(Watch *watch, const Region *region) {
    if (watch->recent && watch->recent->region == region)
        return watch->recent;
    GHashTable *arrays = region->space == PTX_SHARED ? watch->shared : watch->detector->global;
    Watched *array = g_hash_table_lookup(arrays, region);
    if (!array) {
        array = g_new(Watched, 1);
        *array = (Watched){region, shadow_new(region->size), NULL};
        g_hash_table_insert(arrays, (gpointer)region, array);
    }
    return watch->recent = array;
}

/* The number of the event's place; 0 once there are too many. */
static guint number_place(Detector *detector, const AccessEvent *event) {
    static const char *const deciding[] = {"cas", "min", "max", "and", "or", NULL};
    guint16 *number = &detector->place_of_site[event->at.site->index];
    if (*number || detector->places->len == PLACE_LIMIT)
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

static void note_store(Watch *watch, const AccessEvent *event, guint number) {
    Place *place = watch->detector->places->pdata[number];
    Visit *visit = &watch->visits[event->at.warp][number % VISITS];
    if (visit->place != place || visit->barrier != watch->order.barrier)
        *visit = (Visit){place, watch->order.barrier, 0};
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
    guint number = number_place(watch->detector, event);
    if (!number || watch->order.clock > watch->detector->last_clock)
        return;
    Place *place = watch->detector->places->pdata[number];
    if (event->kind == ACCESS_STORE)
        note_store(watch, event, number);
    check_words(watch, find_array(watch, event->region), event,
                stamp_at(watch, watch->order.clock) | number << PLACE_SHIFT | event->kind);
    if (place->strong)
        signals_access(&watch->order, event, place_use(place));
}
