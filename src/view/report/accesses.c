/* accesses.c - a report's pictures of loads and stores: one request of each, lane by lane. */
#include "view/report/parts.h"

static json_t *lane_facts(const AccessSite *site) {
    const Request *request = &site->example;
    Wavefronts wavefronts =
        site->space == PTX_SHARED ? request_wavefronts(request) : (Wavefronts){0};
    /* Addresses count from a sector's edge nearby, so that JavaScript holds them exactly. */
    guint64 base =
        request->addresses[FIRST_LANE(request->active)] & ~(guint64)(BANK_COUNT * BANK_WIDTH - 1);
    json_t *lanes = json_array();
    FOR_EACH_LANE (lane, request->active)
        json_array_append_new(lanes, json_pack("{si sI si si sb}", "lane", lane, "address",
                                               (json_int_t)(request->addresses[lane] - base),
                                               "bank", request_bank(request, lane), "wavefront",
                                               wavefronts.of_lane[lane], "late",
                                               wavefronts.late >> lane & 1));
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
                        number_percent(traffic_bytes_used(traffic)).text);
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
    g_autoptr(GArray) groups = counts_line_accesses(counts, 0);
    guint shown = 0;
    while (shown < groups->len &&
           report_append(report, PART_ACCESSES,
                         site_facts(report, &g_array_index(groups, AccessSite, shown))))
        shown++;
    if (shown < groups->len)
        report_leave_out(report, "The last %s of %s loads and stores.", COUNT(groups->len - shown),
                         COUNT(groups->len));
}
