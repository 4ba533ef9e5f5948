/* bench.c - one launch's time. A measurement shows its spread, and an estimate its parts. */
#include "view/timing/timing.h"

enum {
    PART_TIME_COLUMN = 33,
    PART_BAR_COLUMN = 45
};

static void show_bandwidth(Screen *screen, const Measurement *measurement) {
    if (measurement->gbps <= 0)
        return;
    screen_row(screen, "moves", "%s GB/s: %s%% of the %s GB/s of a large copy",
               number_rough(measurement->gbps).text,
               number_rough(100 * measurement->gbps / measurement->copy_gbps).text,
               number_rough(measurement->copy_gbps).text);
    if (fits_in_cache(measurement->footprint, measurement->l2_size))
        screen_row(screen, "cache",
                   "the data (%s) fits in the L2 cache (%s), so repeated runs do not wait for "
                   "device memory; larger arrays will",
                   number_bytes((guint64)measurement->footprint).text,
                   number_bytes((guint64)measurement->l2_size).text);
}

static void show_timing(Screen *screen, const Measurement *measurement) {
    const Timing *timing = &measurement->timing;
    screen_label(screen, ROLE_DIM, "time");
    screen_put(screen, ROLE_STRONG, "%s", number_duration(timing->median).text);
    screen_put(screen, ROLE_PLAIN, " on %s, the median of %d runs", measurement->gpu, timing->runs);
    screen_end(screen);
    screen_row(screen, "spread", "%s to %s ms; half of the runs %s to %s",
               number_rough(timing->least).text, number_rough(timing->most).text,
               number_rough(timing->low).text, number_rough(timing->high).text);
    show_bandwidth(screen, measurement);
}

static void show_part(Screen *screen, const char *lead, const char *name, double ms, double total,
                      gboolean counts) {
    Role role = counts ? ROLE_PLAIN : ROLE_DIM;
    screen_put(screen, ROLE_DIM, "  %s", lead);
    screen_pad_to(screen, SCREEN_ROW_INDENT);
    screen_put(screen, role, "%s", name);
    screen_pad_to(screen, MIN(PART_TIME_COLUMN, screen_width(screen) - 9));
    screen_put(screen, role, "%9.*f", total < 100 ? 4 : 0, ms);
    int width = screen_width(screen) - PART_BAR_COLUMN - 9;
    if (width > 0) {
        screen_pad_to(screen, PART_BAR_COLUMN);
        screen_bar(screen, counts ? ROLE_ACCENT : ROLE_DIM, ms / total, MIN(width, 26));
        screen_put(screen, ROLE_STRONG, "%s", counts && !g_str_equal(lead, "ms") ? " ◀ binds" : "");
    }
    screen_end(screen);
}

static void show_estimate(Screen *screen, const Measurement *measurement) {
    const Estimate *estimate = &measurement->estimate;
    screen_label(screen, ROLE_DIM, "estimate");
    screen_put(screen, ROLE_STRONG, "%s", number_duration(estimate->ms).text);
    screen_put(screen, ROLE_PLAIN, " on %s %s, from counts on the simulator; no GPU ran it",
               gpu_article(measurement->gpu), measurement->gpu);
    screen_end(screen);
    show_bandwidth(screen, measurement);

    screen_gap(screen);
    show_part(screen, "ms", "an empty launch", estimate->launch_ms, estimate->ms, TRUE);
    static const char *const leads[LIMIT_COUNT] = {"plus the", "largest", "of these"};
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        show_part(screen, leads[limit] ? leads[limit] : "", limit_names[limit],
                  estimate->limit_ms[limit], estimate->ms, limit == estimate->binding);
    screen_gap(screen);

    screen_row(screen, "try", "%s",
               estimate->launch_ms > estimate->limit_ms[estimate->binding]
                   ? "a larger size: most of this time is the launch itself"
                   : limit_advice[estimate->binding]);
    if (!estimate->gpu->measured)
        screen_row(screen, "note",
                   "the model was measured on an H100, and is only scaled to this GPU by its "
                   "published clock, SMs, cache and bandwidth");
}

void bench_show(Screen *screen, const Measurement *measurement) {
    guint64 blocks = dim3_volume(measurement->grid), threads = dim3_volume(measurement->block);
    screen_row(screen, "kernel", "%s, %s block%s × %s thread%s", measurement->kernel, COUNT(blocks),
               PLURAL(blocks), COUNT(threads), PLURAL(threads));
    (measurement->measured ? show_timing : show_estimate)(screen, measurement);
    if (measurement->result == RESULT_WRONG) {
        screen_label(screen, ROLE_BAD, "FAILED");
        screen_put(screen, ROLE_PLAIN, "this is the time of a wrong result; `launch` shows why");
        screen_end(screen);
    } else if (measurement->result == RESULT_UNCHECKED) {
        screen_row(screen, "note", "%s of the blocks ran, and no result was checked",
                   COUNT(measurement->sampled_blocks));
    }
}

static json_t *estimate_json(const Estimate *estimate) {
    json_t *limits = json_object();
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        json_object_set_new(limits, limit_names[limit],
                            json_from_double(estimate->limit_ms[limit]));
    return json_pack("{sf sf ss sf so sf}", "estimate_ms", estimate->ms, "estimate_gbps",
                     estimate->gbps, "limit", estimate_bound(estimate), "launch_ms",
                     estimate->launch_ms, "limits_ms", limits, "waves", estimate->waves);
}

static json_t *timing_json(const Measurement *measurement) {
    const Timing *timing = &measurement->timing;
    return json_pack("{sf so sf sf sf sf si so so}", "ms", timing->median, "gbps",
                     json_from_double(measurement->gbps), "min_ms", timing->least, "max_ms",
                     timing->most, "low_quartile_ms", timing->low, "high_quartile_ms", timing->high,
                     "runs", timing->runs, "copy_gbps", json_from_double(measurement->copy_gbps),
                     "copy_share", json_from_double(measurement->gbps / measurement->copy_gbps));
}

void bench_json(json_t *json, const Measurement *measurement) {
    json_t *passed = measurement->result == RESULT_UNCHECKED
                         ? json_null()
                         : json_boolean(measurement->result == RESULT_SOUND);
    json_object_update_new(
        json,
        json_pack("{so so so so sb so}", "kernel", json_from_text(measurement->kernel), "gpu",
                  json_from_text(measurement->gpu), "grid", json_from_dim3(measurement->grid),
                  "block", json_from_dim3(measurement->block), "in_cache",
                  fits_in_cache(measurement->footprint, measurement->l2_size), "passed", passed));
    json_object_update_new(json, measurement->measured ? timing_json(measurement)
                                                       : estimate_json(&measurement->estimate));
}
