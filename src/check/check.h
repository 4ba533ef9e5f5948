/* check.h - the observers that turn one launch's events into findings.
 *
 *     g_autoptr(Checks) checks = checks_new(&options, findings);
 *     launch.observers = checks_observers(checks, &launch.observer_count);
 *     sim_launch(module, &launch, &result, &error);      findings are added as the launch ends
 */
#pragma once
#include "trace/events.h"
#include "trace/finding.h"

/* Zero is the default of every field. What the fields point to must outlive the launch. */
typedef struct {
    gboolean unchecked; /* as SimLaunch.unchecked: only the mistake that ends the launch is named */
    /* A whole program's launch: advice speaks of <<< >>> and cudaMemset, not of grid= and alloc. */
    gboolean program;
    const char *file; /* the host line of the launch, a related place of its findings; or NULL */
    int line;
    /* Arrays last written by an earlier launch of this same kernel, and not set by the host since.
     * An atomic add onto what is left in one gets a note. */
    const Region *const *left_over;
    guint left_over_count;
} CheckOptions;

typedef struct Checks Checks;

/* For one launch. `findings` is borrowed, and may hold those of earlier launches. */
Checks *checks_new(const CheckOptions *options, Findings *findings);
void checks_free(Checks *checks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checks, checks_free)

Observer *const *checks_observers(Checks *checks, guint *count);
