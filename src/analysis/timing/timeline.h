/* timeline.h - which SM ran each block, and when. Times are microseconds from the first start. */
#pragma once
#include "analysis/timing/estimate.h"

typedef struct {
    double start, end;
    guint sm;
} BlockSpan;

typedef struct {
    guint64 blocks;
    BlockSpan *spans; /* per block */
    guint sm_count;
    const char *gpu;   /* interned */
    gboolean recorded; /* on that GPU, and not modelled */

    /* Set by timeline_finish. */
    double duration;
    double last_start; /* after this no block is left to start: the tail */
    guint busy_sms;
    guint resident; /* the most blocks that one SM held at once */
    double use;     /* the share of those places on all SMs that was filled, over the duration */
} Timeline;

gboolean timeline_can_hold(guint64 blocks, GError **error);
Timeline *timeline_new(guint64 blocks, guint sm_count);
void timeline_finish(Timeline *timeline);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

/* The schedule that an estimate assumes: equal blocks, dealt out to the SMs in waves. */
Timeline *timeline_from_estimate(const Workload *workload, const Estimate *estimate,
                                 GError **error);
