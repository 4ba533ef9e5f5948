/* contest.c - keeps one conflict of each sort, and counts all. */
#include "check/race/contest.h"

enum {
    MOST_CONFLICTS = 256 /* per array */
};

static void contest_free(gpointer data) {
    Contest *contest = data;
    g_array_unref(contest->conflicts);
    census_clear(&contest->threads);
    census_clear(&contest->elements);
    g_free(contest);
}

GPtrArray *contests_new(void) {
    return g_ptr_array_new_with_free_func(contest_free);
}

/* All blocks from malloc share one, since each thread may have its own. */
Contest *contests_find(GPtrArray *contests, const Region *region) {
    for (guint i = 0; i < contests->len; i++) {
        Contest *contest = contests->pdata[i];
        if (contest->region == region ||
            (contest->region->kind == REGION_HEAP && region->kind == REGION_HEAP))
            return contest;
    }
    Contest *contest = g_new0(Contest, 1);
    contest->region = region;
    contest->conflicts = g_array_new(FALSE, FALSE, sizeof(Conflict));
    g_ptr_array_add(contests, contest);
    return contest;
}

static inline void count_thread(Contest *contest, ThreadId who, guint warps_per_block) {
    census_add(&contest->threads, who.block * warps_per_block + who.thread / WARP_SIZE,
               LANE_BIT(who.thread % WARP_SIZE));
}

gboolean contest_count(Contest *contest, const Conflict *conflict, guint warps_per_block) {
    const Racer *earlier = &conflict->earlier, *later = &conflict->later;
    guint64 element = conflict->offset >> __builtin_ctz(later->place->size);
    count_thread(contest, earlier->who, warps_per_block);
    count_thread(contest, later->who, warps_per_block);
    census_add(&contest->elements, element / 32, 1u << element % 32);
    contest->farthest = MAX(contest->farthest, conflict->distance);
    contest->mixes_threads |= earlier->who.thread != later->who.thread;

    for (guint i = 0; i < contest->conflicts->len; i++) {
        const Conflict *known = &g_array_index(contest->conflicts, Conflict, i);
        if (known->earlier.place == earlier->place && known->later.place == later->place &&
            known->distance == conflict->distance)
            return FALSE;
    }
    return contest->conflicts->len < MOST_CONFLICTS;
}
