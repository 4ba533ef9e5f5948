/* meeting.c - threads that should meet and do not: at a barrier, or at a *_sync instruction.
 * Threads that have exited are waited for by neither, so returning early is no mistake here. */
#include "check/flow.h"
#include "check/mistakes.h"

typedef struct {
    Cause cause; /* the barrier that comes first in the code, and those who wait there */
    const Site *other;
    guint waiting, elsewhere, other_thread; /* in the first block */
} Divergence;

typedef struct {
    Cause cause;
    MaskEvent event;
} WrongMask;

/* Hand-written PTX may meet at different instructions; CUDA's own functions may not. */
gboolean barrier_is_divergent(const BarrierEvent *event) {
    const Site *site = event->arrivals[0].site;
    gboolean apart = FALSE;
    for (guint i = 1; i < event->arrival_count; i++)
        apart |= event->arrivals[i].site != site;
    if (!apart || event->counted)
        return FALSE;
    const PtxFile *file = site->instruction->location->file;
    return event->aligned || !file || file->is_system;
}

static void count_sides(Divergence *divergence, const BarrierEvent *event) {
    for (guint i = 0; i < event->arrival_count; i++) {
        const WarpEvent *arrival = &event->arrivals[i];
        if (arrival->site == divergence->cause.site) {
            divergence->waiting += LANE_COUNT(arrival->active);
            continue;
        }
        if (!divergence->other) {
            divergence->other = arrival->site;
            divergence->other_thread = first_thread(0, arrival).thread;
        }
        if (arrival->site == divergence->other)
            divergence->elsewhere += LANE_COUNT(arrival->active);
    }
}

/* Once a block is out of step every later barrier is too, so a launch has one such cause. */
void on_divergent_barrier(Mistakes *mistakes, guint64 block, const BarrierEvent *event) {
    if (!mistakes->barriers) {
        const WarpEvent *earliest = &event->arrivals[0];
        for (guint i = 1; i < event->arrival_count; i++)
            if (site_precedes(event->arrivals[i].site, earliest->site))
                earliest = &event->arrivals[i];
        count_sides(cause_new(&mistakes->barriers, sizeof(Divergence), earliest->site,
                              first_thread(block, earliest)),
                    event);
    }
    Cause *cause = mistakes->barriers->pdata[0];
    for (guint i = 0; i < event->arrival_count; i++)
        if (event->arrivals[i].site == cause->site)
            cause_add_threads(&mistakes->scene, cause, block, &event->arrivals[i]);
}

static Phrase say_waiting(const Scene *scene, guint first, guint count) {
    Phrase thread = say_thread(scene, first);
    return count > 1 ? phrase("%s and %s more wait here", thread.text, COUNT(count - 1))
                     : phrase("%s waits here", thread.text);
}

/* Where one function is called from two branches, the calls are what differs. */
static void add_calls(Finding *finding, const Site *one, const Site *other) {
    for (; one && other && same_line(one, other); one = one->caller)
        other = other->caller;
    if (one && other) {
        add_other_place(finding, one->file, one->line, "some came from here");
        add_other_place(finding, other->file, other->line, "the others from here");
    }
}

void report_barriers(const Mistakes *mistakes, Findings *findings) {
    if (!mistakes->barriers)
        return;
    const Scene *scene = &mistakes->scene;
    const Divergence *divergence = mistakes->barriers->pdata[0];
    const Cause *cause = &divergence->cause;
    Finding *finding = finding_new(FINDING_BARRIER, "the threads of %s wait at different barriers",
                                   say_block(scene, cause->first.block).text);
    finding_add_place(finding, cause->site->file, cause->site->line, "%s",
                      say_waiting(scene, cause->first.thread, divergence->waiting).text);
    finding_add_place(finding, divergence->other->file, divergence->other->line, "%s",
                      say_waiting(scene, divergence->other_thread, divergence->elsewhere).text);
    add_calls(finding, cause->site, divergence->other);
    advise(finding,
           phrase("All threads of a block must reach the same __syncthreads(). This one is in a "
                  "branch or loop that only some take; on a GPU they may hang, or go on too soon."),
           phrase("move the barrier out of the if; in a loop, give every thread the same number "
                  "of rounds and put the test inside"));
    sign_finding(scene, finding, cause->first, census_count(&cause->threads));
    findings_add(findings, finding);
}

void on_wrong_mask(Mistakes *mistakes, guint64 block, const MaskEvent *event) {
    WarpEvent at = event->at;
    at.active = event->outside ? event->outside : at.active;
    WrongMask *found = NULL;
    for (guint i = 0; !found && i < cause_count(mistakes->masks); i++) {
        WrongMask *known = mistakes->masks->pdata[i];
        if (known->cause.site == at.site || known->event.missing_at == at.site ||
            (known->event.mask == event->mask && known->event.at.active == event->at.active))
            found = known;
    }
    if (!found) {
        found = cause_new(&mistakes->masks, sizeof(WrongMask), at.site, first_thread(block, &at));
        if (!found)
            return;
        found->event = *event;
    }
    cause_add_threads(&mistakes->scene, &found->cause, block, &at);
}

static Finding *describe_mask(const MaskEvent *event) {
    const char *call = say_sync(event->kind);
    if (event->outside)
        return advise(
            finding_new(FINDING_WARP_MASK, "%s is called by %s, which its mask 0x%08x leaves out",
                        call, say_lanes(event->outside).text, event->mask),
            phrase("The first argument is a mask with one bit for each lane that makes the call, "
                   "the caller's own included. This one names %s.",
                   event->mask ? say_lanes(event->mask).text : "no lane"),
            phrase("use 0xffffffff (eight f's) for the whole warp, or let only the lanes of the "
                   "mask make the call"));
    return advise(finding_new(FINDING_WARP_MASK,
                              "%s waits for %s of its mask 0x%08x, which never come%s", call,
                              say_lanes(event->missing).text, event->mask,
                              LANE_COUNT(event->missing) == 1 ? "s" : ""),
                  phrase("Every lane in the mask must make the same call with the same mask, or "
                         "have exited. Here only %s made it.",
                         say_lanes(event->at.active).text),
                  phrase("move the call out of the branch, or work out the mask before the branch: "
                         "mask = __ballot_sync(0xffffffff, condition)"));
}

void report_masks(const Mistakes *mistakes, Findings *findings) {
    for (guint i = 0; i < cause_count(mistakes->masks); i++) {
        const WrongMask *wrong = mistakes->masks->pdata[i];
        const Cause *cause = &wrong->cause;
        const Site *elsewhere = wrong->event.missing ? wrong->event.missing_at : NULL;
        Finding *finding = describe_mask(&wrong->event);
        finding_add_place(
            finding, cause->site->file, cause->site->line, "%s",
            say_threads(&mistakes->scene, cause->first, census_count(&cause->threads)).text);
        if (elsewhere)
            add_other_place(finding, elsewhere->file, elsewhere->line,
                            phrase("lane %d waits here", FIRST_LANE(wrong->event.missing)).text);
        sign_finding(&mistakes->scene, finding, cause->first, census_count(&cause->threads));
        findings_add(findings, finding);
    }
}
