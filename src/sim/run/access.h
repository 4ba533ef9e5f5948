/* access.h - loads and stores, as part of execute.c.
 * Nearly always all lanes reach one array, in bounds, often side by side. That is proved for the
 * whole warp in a few vector instructions; anything else goes lane by lane through split.c. */
#pragma once
#include "sim/bitmap.h"
#include "sim/run/lanes.h"
#include "sim/run/reach.h"

/* How each lane's address or index differs from that of lane `first`. FALSE if one is far off. */
static inline gboolean find_differences(const Warp *warp, const Step *step, guint first,
                                        gint32 *restrict differences) {
    LaneMask active = warp->active;
    guint32 far = 0;
    if (step->sources[ADDRESS_INDEX]) {
        const guint32 *indices = warp_register(warp, step->from[ADDRESS_INDEX]),
                      own = indices[first];
        EACH_LANE (lane) {
            differences[lane] = (gint32)((indices[lane] - own) & lane_is_in(active, lane));
            far |= (indices[lane] ^ own) & lane_is_in(active, lane);
        }
        return far >> 31 == 0;
    }
    const guint32 *halves = warp_register(warp, step->from[ADDRESS_BASE]);
    guint32 low = halves[2 * first], high = halves[2 * first + 1];
    EACH_LANE (lane) {
        differences[lane] = (gint32)((halves[2 * lane] - low) & lane_is_in(active, lane));
        far |= ((halves[2 * lane] ^ low) >> 31 | (halves[2 * lane + 1] ^ high)) &
               lane_is_in(active, lane);
    }
    return far == 0;
}

static inline gboolean is_row(const gint32 *differences, LaneMask active, guint first,
                              guint stride) {
    guint32 wrong = 0;
    EACH_LANE (lane)
        wrong |= (differences[lane] ^ (lane - first) * stride) & lane_is_in(active, lane);
    return !wrong;
}

/* Fills in how the lanes lie around lane `first`, which is at byte `offset`. */
static inline gboolean find_pattern(const Warp *warp, const Step *step, guint first, guint64 offset,
                                    Reach *reach) {
    guint size = access_size(step), scale = step->access.scale;
    gint32 *deltas = reach->deltas, least = 0, most = 0, bits = 0;
    if (!find_differences(warp, step, first, deltas))
        return FALSE;
    if ((scale == size || scale == 1) &&
        is_row(deltas, warp->active, first, scale == size ? 1 : size)) {
        reach->step = size;
        reach->start = (gint64)offset - (gint64)first * size;
        reach->end = reach->start + (guint64)(WARP_SIZE - __builtin_clz(warp->active)) * size;
        return TRUE;
    }
    EACH_LANE (lane) {
        least = MIN(least, deltas[lane]);
        most = MAX(most, deltas[lane]);
        deltas[lane] = (gint32)((guint32)deltas[lane] * scale);
        bits |= deltas[lane];
    }
    gint64 below = (gint64)least * scale, above = (gint64)most * scale;
    reach->scattered = bits != 0;
    reach->first += below;
    reach->end += above;
    return (bits & (size - 1)) == 0 && above - below <= G_MAXINT32 && (guint64)-below <= offset;
}

static inline gboolean reach_at_once(const Warp *warp, const Step *step, Reach *reach) {
    LaneMask active = warp->active;
    guint first = FIRST_LANE(active), size = access_size(step);
    guint64 address = lane_address(warp, step, first), offset;
    Region *region = locate(warp, address, &offset);
    if (!region || offset >= region->size || address & (size - 1) || region->freed ||
        !(step->access.spaces >> region->space & 1) ||
        (step->kind != STEP_LOAD && !region->may_change))
        return FALSE;
    reach->region = region;
    reach->lanes = active;
    reach->scattered = FALSE;
    reach->start = (gint64)(reach->first = offset);
    reach->step = 0;
    reach->end = offset + size;
    reach->depth = local_depth(address);
    gboolean one_address = step->access.uniform || (active & (active - 1)) == 0;
    return (one_address || find_pattern(warp, step, first, offset, reach)) &&
           reach->end <= region->size;
}

static inline void announce_access(Warp *warp, const Step *step, const Reach *reach,
                                   gboolean continues) {
    Block *block = warp->block;
    const Region *region = reach->region;
    const Access *access = &step->access;
    gboolean is_main = region->space == PTX_GLOBAL || region->space == PTX_SHARED;
    if (!(is_main ? block->wanted.access
                  : block->wanted.other_access && region->space != PTX_PARAM))
        return;
    AccessEvent event;
    event.at = warp_event(warp, step, reach->lanes);
    event.region = region;
    event.kind = access->kind;
    event.order = access->order;
    event.scope = access->scope;
    event.type = access->type;
    event.size = access_size(step);
    event.continues = continues;
    event.start = reach->start;
    event.deltas = reach->scattered ? reach->deltas : NULL;
    event.step = reach->step;
    event.bytes = region->space == PTX_SHARED ? block->shared + region->offset : region->bytes;
    event.operation = access->operation;
    event.result_used = access->result_used;
    for (guint i = 0; i < G_N_ELEMENTS(event.values); i++)
        event.values[i] = step->sources[FIRST_DATA + i]
                              ? warp_values(warp, step->sources[FIRST_DATA + i])
                              : (LaneValues){0};
    if (is_main) {
        NOTIFY(block, access, &event);
    } else {
        NOTIFY(block, other_access, &event);
    }
}

#define LOAD_LANES(T, to, start, reach)                                                            \
    do {                                                                                           \
        typedef T Loose __attribute__((aligned(1), may_alias));                                    \
        T *restrict lanes = (T *)(to);                                                             \
        if ((reach)->scattered)                                                                    \
            EACH_LANE (lane)                                                                       \
                lanes[lane] = *(const Loose *)((start) + (reach)->deltas[lane]);                   \
        else if ((reach)->step == 0)                                                               \
            EACH_LANE (lane)                                                                       \
                lanes[lane] = *(const Loose *)(start);                                             \
        else if ((reach)->step == sizeof(T) && (reach)->lanes == ALL_LANES)                        \
            for (guint i = 0; i < WARP_SIZE * sizeof(T) / sizeof(Chunk); i++)                      \
                ((Chunk *)lanes)[i] = ((const LooseChunk *)(start))[i];                            \
        else                                                                                       \
            FOR_EACH_LANE (lane, (reach)->lanes)                                                   \
                lanes[lane] = *(const Loose *)((start) + (reach)->step * lane);                    \
    } while (0)

typedef Chunk LooseChunk __attribute__((aligned(1), may_alias));

/* `start` is where the component lies for lane 0. */
static inline void load_component(void *to, const guint8 *start, const Access *access,
                                  const Reach *reach) {
    if (access->size == 4)
        LOAD_LANES(guint32, to, start, reach);
    else if (access->size == 8)
        LOAD_LANES(guint64, to, start, reach);
    else
        FOR_EACH_LANE (lane, reach->lanes)
            ((guint32 *)to)[lane] =
                read_component(start + (reach_offset(reach, lane) - reach->start), access);
}

/* Scattered lanes may span far more than they read; then each is looked at. */
static inline gboolean surely_defined(Content content, const Reach *reach, guint size) {
    enum {
        SHORT_SPAN = 4096
    };
    guint64 span = reach->end - reach->first;
    if (span <= SHORT_SPAN && bitmap_all(content.defined, content.shift + reach->first, span))
        return TRUE;
    FOR_EACH_LANE (lane, reach->lanes)
        if (!bitmap_all(content.defined, content.shift + reach_offset(reach, lane), size))
            return FALSE;
    return TRUE;
}

static inline void load(Warp *warp, const Step *step, const Reach *reach) {
    Block *block = warp->block;
    const Access *access = &step->access;
    Content content = content_of(block, reach->region);
    const guint8 *start = content.bytes + content.shift + reach->start;
    for (guint i = 0; i < access->count; i++, start += access->size) {
        _Alignas(32) guint64 spare[WARP_SIZE];
        void *result = warp_register(warp, step->to[i]);
        gboolean direct = may_overwrite(warp, step->to[i], reach->lanes);
        load_component(direct ? result : spare, start, access, reach);
        if (!direct)
            blend_register(result, spare, step->width, reach->lanes);
    }
    if (block->wanted.undefined && content.defined &&
        !surely_defined(content, reach, access_size(step)))
        load_undefined(warp, step, reach);
    if (G_UNLIKELY(access->polls || (block->careful && reach->region->may_change)))
        note_poll(warp, reach);
}

static inline void store_component(guint8 *start, const void *from, const Step *step,
                                   const Reach *reach) {
    guint size = step->access.size;
    if (reach->lanes == ALL_LANES && reach->step == size && size == step->width) {
        for (guint i = 0; i < WARP_SIZE * size / sizeof(Chunk); i++)
            ((LooseChunk *)start)[i] = ((const Chunk *)from)[i];
        return;
    }
    FOR_EACH_LANE (lane, reach->lanes)
        write_component(start + (reach_offset(reach, lane) - reach->start), size,
                        size == 8 ? ((const guint64 *)from)[lane] : ((const guint32 *)from)[lane]);
}

static G_GNUC_NO_INLINE void watch_for_change(Warp *warp, const Step *step, const Reach *reach,
                                              const guint8 *bytes) {
    for (guint i = 0, size = step->access.size; i < step->access.count; i++)
        FOR_EACH_LANE (lane, reach->lanes) {
            guint64 bits = warp_read(warp, step->sources[FIRST_DATA + i], lane);
            if (memcmp(bytes + reach_offset(reach, lane) + i * size, &bits, size) != 0)
                note_change(warp);
        }
}

static inline void define_stored(Content content, const Reach *reach, guint size,
                                 gboolean contended) {
    guint64 span = reach->end - reach->first;
    if (!reach->scattered && (reach->step == 0 || span == (guint64)LANE_COUNT(reach->lanes) * size))
        bitmap_set(content.defined, content.shift + reach->first, span, contended);
    else
        FOR_EACH_LANE (lane, reach->lanes)
            bitmap_set(content.defined, content.shift + reach_offset(reach, lane), size, contended);
}

static inline void store(Warp *warp, const Step *step, const Reach *reach) {
    Block *block = warp->block;
    const Access *access = &step->access;
    Content content = content_of(block, reach->region);
    gboolean is_global = reach->region->space == PTX_GLOBAL;
    if (is_global)
        prepare_change(block->pass, reach);
    if (G_UNLIKELY(block->careful || access->order != ORDER_PLAIN))
        watch_for_change(warp, step, reach, content.bytes + content.shift);
    for (guint i = 0; i < access->count; i++)
        store_component(content.bytes + content.shift + reach->start + i * access->size,
                        warp_register(warp, step->from[FIRST_DATA + i]), step, reach);
    if (content.defined)
        define_stored(content, reach, access_size(step),
                      is_global && block->pass->info.workers > 1);
    if (G_UNLIKELY(warp->tainted))
        store_undefined(warp, step, reach);
}

static inline __attribute__((always_inline)) void perform(Warp *warp, const Step *step,
                                                          const Reach *reach, gboolean continues) {
    announce_access(warp, step, reach, continues);
    if (reach->region->space == PTX_LOCAL)
        (step->kind == STEP_LOAD ? local_load : local_store)(warp, step, reach);
    else if (step->kind == STEP_LOAD)
        load(warp, step, reach);
    else if (step->kind == STEP_STORE)
        store(warp, step, reach);
    else
        run_atomic(warp, step, reach);
}

static G_GNUC_NO_INLINE const Step *run_in_parts(Warp *warp, const Step *step) {
    Reach parts[WARP_SIZE];
    guint count = split_access(warp, step, parts);
    if (warp->block->worker->stopped)
        return warp->end;
    for (guint i = 0; i < count; i++)
        perform(warp, step, &parts[i], i > 0);
    return step + 1;
}

static G_GNUC_NO_INLINE const Step *run_access(Warp *warp, const Step *step) {
    Reach reach;
    if (G_UNLIKELY(!reach_at_once(warp, step, &reach)))
        return run_in_parts(warp, step);
    perform(warp, step, &reach, FALSE);
    return step + 1;
}
