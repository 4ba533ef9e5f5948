/* outline.c - begins a replay, copies its description of the launch, and stops it. */
#include "workspace/gpu/outline.h"

static void forget_lists(LaunchInfo *info) {
    g_free((gpointer)info->sites);
    g_free((gpointer)info->arguments);
}

static void copy_info(Observer *self, const LaunchInfo *launch) {
    LaunchInfo *info = &((Outline *)self)->info;
    forget_lists(info);
    *info = *launch;
    info->sites = g_memdup2(launch->sites, launch->site_count * sizeof(gpointer));
    info->arguments =
        g_memdup2(launch->arguments, launch->kernel->parameter_count * sizeof(gpointer));
    info->argument_bytes = NULL;
    info->shared_count = 0;
    g_atomic_int_set(&self->enough, TRUE);
}

Outline *outline_new(Launch *launch, GError **error) {
    g_autoptr(Outline) outline = g_new0(Outline, 1);
    outline->observer.pass_begin = copy_info;
    SimLaunch how = {.observers = (Observer *[]){&outline->observer}, .observer_count = 1};
    outline->replay = launch_replay(launch, COMPILE_OPTIMISED, &how, error);
    return outline->replay ? g_steal_pointer(&outline) : NULL;
}

void outline_free(Outline *outline) {
    forget_lists(&outline->info);
    g_clear_pointer(&outline->replay, replay_free);
    g_free(outline);
}
