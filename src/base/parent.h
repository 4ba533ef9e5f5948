/* parent.h - a child process that does not outlive cutor. */
#pragma once
#include <signal.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

/* Call in the child; it is safe between fork and exec. Only Linux offers this: elsewhere the child
 * of a killed cutor runs on to its own end. */
static inline void end_with_parent(void) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}
