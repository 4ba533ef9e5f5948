/* targets.c - runs a target by its name.
 * Some inputs rightly ask for hours of work, so a timer presses Ctrl-C for them. What libFuzzer
 * then reports as a timeout is a loop that a user could not have stopped. */
#include "targets.h"

#include "base/interrupt.h"

#include <signal.h>
#include <sys/time.h>

enum {
    PATIENCE_US = 200 * 1000
};

static void on_timer(int signal G_GNUC_UNUSED) {
    interrupt_raise();
}

static FuzzTarget *find_target(const char *name) {
#define X(target)                                                                                  \
    if (g_str_equal(name, #target))                                                                \
        return fuzz_##target;
    FUZZ_TARGETS(X)
#undef X
    return NULL;
}

gboolean fuzz_run(const char *name, const void *bytes, size_t size) {
    FuzzTarget *target = find_target(name);
    if (!target)
        return FALSE;
    g_autofree char *text = g_malloc0(size + 1);
    memcpy(text, bytes, size);
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = on_timer, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = PATIENCE_US}, NULL);
    target(text, size);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
    interrupt_clear();
    return TRUE;
}
