/* accesses.c - a report's pictures of loads and stores: one request of each, lane by lane. */
#include "view/report/parts.h"

#include "view/inside/profile.h"

static json_t *lane_facts(const AccessSite *site) {
    const Request *request = &site->example;
    guint group = site->space == PTX_SHARED ? request_shared_group(request) : WARP_SIZE,
          earlier = 0;
    guint64 base =
        request->addresses[FIRST_LANE(request->active)] & ~(guint64)(BANK_COUNT * BANK_WIDTH - 1);
    json_t *lanes = json_array();
    for (guint first = 0; first < WARP_SIZE; first += group) {
        guint8 turns[WARP_SIZE] = {0};
        LaneMask served = lane_range(first, group) & request->active;
        guint wavefronts =
            site->space == PTX_SHARED ? request_shared_turns(request, served, turns) : 0;
        FOR_EACH_LANE (lane, served)
            json_array_append_new(
                lanes, json_pack("{si sI si si sb}", "lane", lane, "address",
                                 (json_int_t)(request->addresses[lane] - base), "bank",
                                 (int)(request->addresses[lane] / BANK_WIDTH % BANK_COUNT),
                                 "wavefront", earlier + turns[lane], "late", turns[lane] > 0));
        earlier += wavefronts;
    }
    return lanes;
}

static json_t *cost_text(const AccessSite *site) {
    const Traffic *traffic = &site->traffic;
    if (site->space == PTX_SHARED)
        return report_textf("%s request%s, %s wavefront%s, %s conflict%s", COUNT(traffic->requests),
                            PLURAL(traffic->requests), COUNT(traffic->wavefronts),
                            PLURAL(traffic->wavefronts), COUNT(traffic->conflicts),
                            PLURAL(traffic->conflicts));
    return report_textf("%s request%s, %s sector%s, %s of their bytes used",
                        COUNT(traffic->requests), PLURAL(traffic->requests),
                        COUNT(traffic->sectors), PLURAL(traffic->sectors),
                        percent_text(traffic_bytes_used(traffic)).text);
}

static json_t *site_facts(const Report *report, const AccessSite *site) {
    gboolean shared = site->space == PTX_SHARED, wasteful = site->example_waste > 0;
    return json_pack("{so so sb so sb so si so}", "title",
                     report_textf("%s: %s %s", site->array.name, shared ? "shared" : "global",
                                  access_kind_word(site->kind)),
                     "place", report_place(report, site->place), "shared", shared, "cost",
                     cost_text(site), "wasteful", wasteful, "example",
                     report_textf("drawn: %s request, by block %s, warp %u",
                                  wasteful ? "the worst" : "one",
                                  place_text(report->subject->grid, site->example_block).text,
                                  site->example_warp),
                     "size", site->example.size, "lanes", lane_facts(site));
}

void report_add_accesses(Report *report, const Counts *counts) {
    g_autoptr(GArray) groups = access_merged_sites(counts, 0);
    guint shown = 0;
    while (shown < groups->len &&
           report_append(report, PART_ACCESSES,
                         site_facts(report, &g_array_index(groups, AccessSite, shown))))
        shown++;
    if (shown < groups->len)
        report_leave_out(report, "The last %s of %s loads and stores.", COUNT(groups->len - shown),
                         COUNT(groups->len));
}
