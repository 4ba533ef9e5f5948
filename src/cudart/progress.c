/* progress.c - silent for two seconds. Then one line that a terminal keeps replacing, and that a
 * log gets every half minute; and, once for the program, what would help. */
#include "cudart/progress.h"

#include "base/words.h"
#include "cudart/report.h"

enum {
    QUIET_US = 2 * G_USEC_PER_SEC,
    TERMINAL_US = G_USEC_PER_SEC / 2,
    LOG_US = 30 * G_USEC_PER_SEC,
    MANY_LAUNCHES_US = 10 * G_USEC_PER_SEC,
};

static void advise(gboolean checked) {
    static gboolean advised;
    if (!advised)
        screen_paragraph(report_screen(), ROLE_DIM, 0, "cutor: the simulator does all of the work, far more slowly than a GPU. %s smaller size or a GPU would help; Ctrl-C stops.",
                         checked ? "--no-check, a" : "A");
    advised = TRUE;
}

static Word duration(double seconds) {
    Word word;
    if (seconds < 120)
        g_snprintf(word.text, sizeof word.text, "%.0f s", MAX(seconds, 1));
    else if (seconds < 7200)
        g_snprintf(word.text, sizeof word.text, "%.0f min", seconds / 60);
    else
        g_snprintf(word.text, sizeof word.text, "%.1f hours", seconds / 3600);
    return word;
}

Progress progress_begin(const char *kernel, gboolean checked) {
    gint64 now = g_get_monotonic_time();
    return (Progress){.kernel = kernel, .checked = checked, .start = now, .pass_start = now};
}

void progress_tell(guint64 done, guint64 blocks, gboolean redoing, void *data) {
    Progress *progress = data;
    gint64 now = g_get_monotonic_time();
    if (redoing && !progress->redoing)
        progress->pass_start = now;
    progress->redoing = redoing;
    if (now - progress->start < QUIET_US)
        return;
    Screen *screen = report_screen();
    if (progress->last_shown && now - progress->last_shown < (screen_is_terminal(screen) ? TERMINAL_US : LOG_US))
        return;
    progress->last_shown = now;
    advise(progress->checked);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "cutor: %.24s%s, %s of %s blocks (%.0f%%), ", progress->kernel, redoing ? " again in order" : "",
                    COUNT(done), COUNT(blocks), 100.0 * (double)done / (double)blocks);
    double seconds = (double)(now - progress->pass_start) / 1e6;
    if (done > 0)
        g_string_append_printf(line, "about %s left", duration(seconds * (double)(blocks - done) / (double)done).text);
    else
        g_string_append_printf(line, "%s so far", duration(seconds).text);
    screen_status(screen, line->str);
}

void progress_end(const Progress *progress) {
    static gint64 total;
    gint64 took = g_get_monotonic_time() - progress->start;
    if (progress->last_shown)
        screen_line(report_screen(), ROLE_DIM, "cutor: %.40s took %s on the simulator", progress->kernel,
                    duration((double)took / 1e6).text);
    total += took;
    if (total > MANY_LAUNCHES_US)
        advise(progress->checked);
}
