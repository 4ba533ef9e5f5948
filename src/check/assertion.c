/* assertion.c - a failed assert or a trap, which ends the launch. */
#include "check/mistakes.h"

Finding *describe_assertion(const Context *context, guint64 block, const AssertEvent *event) {
    const Site *site = event->at.site;
    ThreadId first = first_thread(block, &event->at);
    Finding *finding = event->condition
                           ? finding_new(FINDING_ASSERT, "assert(%s) failed", event->condition)
                           : finding_new(FINDING_ASSERT, "the kernel stopped itself with a trap");
    finding_add_place(finding, site->file, site->line, "%s",
                      say_threads(context, first, LANE_COUNT(event->at.active)));
    advise(finding,
           event->condition
               ? "The condition was false for this thread, which ends the whole launch."
               : "A trap comes from __trap(), or from a library's own check, such as a grid "
                 "sync in a launch that is not cooperative.",
           "printf this thread's values just before that line");
    attribute_finding(context, finding, first, LANE_COUNT(event->at.active));
    return finding;
}
