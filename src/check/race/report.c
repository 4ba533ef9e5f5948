/* report.c - picks the conflict that best explains each array's race, and joins arrays whose races
 * the same cure would end. */
#include "check/race/report.h"

#include "check/race/race.h"

static const Conflict *conflict_at(const Contest *contest, guint index) {
    return &g_array_index(contest->conflicts, Conflict, index);
}

static gboolean is_lost_update(const Place *a, const Place *b) {
    return (a->updates == b && a->collides) || (b->updates == a && b->collides);
}

static gboolean is_test_and_set(Place *load, const Place *store) {
    return load->kind == ACCESS_LOAD && store->kind == ACCESS_STORE && !store->varies &&
           site_precedes(load->site, store->site) && place_use(load) == VALUE_IS_TESTED;
}

static RaceKind classify(const Contest *contest, const Conflict *conflict) {
    Place *a = conflict->earlier.place, *b = conflict->later.place;
    gboolean far = conflict->distance == OTHER_BLOCK;
    if (a->kind == ACCESS_ATOMIC && b->kind == ACCESS_ATOMIC)
        return RACE_NARROW_SCOPE;
    if (is_test_and_set(a, b) || is_test_and_set(b, a))
        return RACE_TEST_AND_SET;
    if (conflict->unfenced == VALUE_IS_AWAITED && a->kind != ACCESS_LOAD && b->kind == ACCESS_LOAD)
        return RACE_NO_FENCE;
    if (is_lost_update(a, b))
        return RACE_LOST_UPDATE;
    if (conflict->unfenced == VALUE_IS_TESTED && far && b->kind == ACCESS_LOAD &&
        site_precedes(a->site, b->site))
        return RACE_NO_FENCE;
    if (a == b || (far && a->kind == ACCESS_STORE && b->kind == ACCESS_STORE))
        return RACE_OVERWRITE;
    if (contest->farthest == OTHER_BLOCK)
        return RACE_ACROSS_BLOCKS;
    if (contest->farthest == SAME_WARP)
        return a->order == ORDER_VOLATILE || b->order == ORDER_VOLATILE ? RACE_LOCKSTEP
                                                                        : RACE_NO_SYNCWARP;
    return RACE_NO_BARRIER;
}

/* If the last barrier stands between the two in the code, the loop has gone round since. */
static Race understand(const Contest *contest, const Conflict *conflict) {
    Race race = {classify(contest, conflict), contest,         conflict,
                 conflict->earlier,           conflict->later, FALSE};
    gboolean swap = site_precedes(race.second.place->site, race.first.place->site);
    const Site *upper = (swap ? race.second : race.first).place->site;
    const Site *lower = (swap ? race.first : race.second).place->site;
    race.wraps = conflict->distance != OTHER_BLOCK && conflict->barrier &&
                 site_precedes(upper, conflict->barrier) && site_precedes(conflict->barrier, lower);
    /* In a loop with no barrier, it is the next round that reads what this one wrote. */
    const Place *last = (swap ? race.first : race.second).place;
    if (race.kind != RACE_LOST_UPDATE && last->repeats && upper->line == lower->line)
        swap = !swap;
    if (race.kind != RACE_NO_FENCE && swap != race.wraps) {
        race.first = conflict->later;
        race.second = conflict->earlier;
    }
    return race;
}

/* Of one kind, the farthest pair shows it best, and then a write followed by a read. */
static int rank(const Race *race) {
    int nearness = OTHER_BLOCK - (int)race->conflict->distance;
    gboolean reads_first = race->first.place->kind == ACCESS_LOAD;
    return (int)race->kind * 8 + (race->kind == RACE_LOST_UPDATE ? 0 : nearness * 2 + reads_first);
}

static gboolean follows_from_another(const Race *race, const Mistakes *mistakes) {
    if (race->kind == RACE_OVERWRITE)
        return overruns_at(mistakes, race->second.place->site);
    return out_of_step(mistakes) && race->conflict->distance != OTHER_BLOCK &&
           race->kind != RACE_LOST_UPDATE;
}

/* FALSE if the array has no race worth telling. */
static gboolean choose(const Contest *contest, const Mistakes *mistakes, Race *best) {
    gboolean found = FALSE;
    for (guint i = 0; i < contest->conflicts->len; i++) {
        Race race = understand(contest, conflict_at(contest, i));
        if (follows_from_another(&race, mistakes))
            continue;
        if (!found || rank(&race) < rank(best))
            *best = race;
        found = TRUE;
    }
    return found;
}

static gboolean same_cure(const Race *a, const Race *b) {
    gboolean a_waits = a->kind >= RACE_LOCKSTEP && a->kind <= RACE_NO_SYNCWARP;
    gboolean b_waits = b->kind >= RACE_LOCKSTEP && b->kind <= RACE_NO_SYNCWARP;
    if (a_waits && b_waits)
        return a->conflict->barrier == b->conflict->barrier;
    return a->kind == b->kind && (a->kind == RACE_NO_FENCE || a->kind == RACE_ACROSS_BLOCKS ||
                                  a->first.place->site->line == b->first.place->site->line);
}

static void add_joined(const Scene *scene, Finding *finding, const Race *race) {
    const Site *site = race->second.place->site;
    ArrayName array = name_array(scene, site, race->contest->region, (gint64)race->conflict->offset,
                                 race->second.place->size);
    finding_add_note(finding, "The same goes for %s (line %d).", array.name, site->line);
}

void report_contests(const GPtrArray *contests, const Mistakes *mistakes, Findings *findings) {
    const Scene *scene = &mistakes->scene;
    g_autofree Race *races = g_new(Race, contests->len);
    guint count = 0;
    for (guint i = 0; i < contests->len; i++)
        count += choose(contests->pdata[i], mistakes, &races[count]);

    for (guint i = 0; i < count; i++) {
        if (!races[i].contest)
            continue;
        Finding *finding = describe_race(scene, &races[i]);
        guint64 threads = census_count(&races[i].contest->threads);
        for (guint k = i + 1; k < count; k++) {
            if (!races[k].contest || !same_cure(&races[i], &races[k]))
                continue;
            threads = MAX(threads, census_count(&races[k].contest->threads));
            add_joined(scene, finding, &races[k]);
            races[k].contest = NULL;
        }
        sign_finding(scene, finding, races[i].second.who, threads);
        findings_add(findings, finding);
    }
}

gboolean contests_explain(const GPtrArray *contests, const Region *region, const Site *site) {
    for (guint i = 0; i < contests->len; i++) {
        const Contest *contest = contests->pdata[i];
        for (guint k = 0; contest->region == region && k < contest->conflicts->len; k++) {
            const Place *a = conflict_at(contest, k)->earlier.place;
            const Place *b = conflict_at(contest, k)->later.place;
            if (a->site->line == site->line && a->kind != ACCESS_STORE && !is_lost_update(a, b))
                return TRUE;
        }
    }
    return FALSE;
}
