/* division.c - an integer divided by 0. A GPU carries on with a meaningless result, which the code
 * may never use, so this is only a note. */
#include "check/mistakes.h"

void on_zero_divisor(Mistakes *mistakes, guint64 block, const WarpEvent *at) {
    if (!mistakes->divisions)
        cause_new(&mistakes->divisions, sizeof(Cause), at->site, first_thread(block, at));
    Cause *cause = mistakes->divisions->pdata[0];
    if (same_line(cause->site, at->site))
        cause_add_threads(&mistakes->context, cause, block, at);
}

void report_divisions(const Mistakes *mistakes, Findings *findings) {
    /* A bad read gives 0, which may be that divisor. */
    if (!mistakes->divisions || mistakes->faults)
        return;
    const Cause *cause = mistakes->divisions->pdata[0];
    findings_add_note(
        findings, "%s:%d divides an integer by 0 (%s). A GPU goes on with a meaningless result.",
        cause->site->file, cause->site->line,
        say_threads(&mistakes->context, cause->first, bitset_count(&cause->threads)));
}
