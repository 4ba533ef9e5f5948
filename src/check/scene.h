/* scene.h - the launch under watch, and how a finding speaks of its threads and arrays. */
#pragma once
#include "base/words.h"
#include "check/check.h"
#include "ptx/debug.h"

typedef struct {
    CheckOptions options;
    const LaunchInfo *launch;
} Scene;

typedef struct {
    guint64 block;
    guint thread;
} ThreadId;

/* Part of a sentence, returned by value as a Word is. */
typedef struct {
    char text[320];
} Phrase;

Phrase phrase(const char *format, ...) G_GNUC_PRINTF(1, 2);

static inline ThreadId first_thread(guint64 block, const WarpEvent *at) {
    return (ThreadId){block, at->warp * WARP_SIZE + FIRST_LANE(at->active)};
}

static inline guint64 grid_warp(const Scene *scene, guint64 block, guint warp) {
    return block * scene->launch->warps + warp;
}

Phrase say_block(const Scene *scene, guint64 block); /* "block (1, 2)" */
Phrase say_thread(const Scene *scene, guint thread); /* "thread 7" */
Phrase say_who(const Scene *scene, ThreadId who);    /* with its block, if several */
Phrase say_threads(const Scene *scene, ThreadId first, guint64 count); /* "..., and 23 more" */
Phrase say_lanes(LaneMask lanes);                                      /* "lanes 0-15, 20" */
const char *say_sync(SyncKind kind);                                   /* "__shfl_down_sync" */
const char *say_access(AccessKind kind);                               /* "read" */
const char *say_accesses(AccessKind kind);                             /* "reads" */

/* An array as the kernel knows it: through a parameter, which may point into its middle. */
typedef struct {
    const Region *region;
    const char *name;
    const CType *type; /* a declared variable's, or NULL */
    const CType *element;
    gint64 base; /* where in the region element 0 lies */
    guint element_size;
} ArrayName;

/* The best name for the `size` bytes at `offset` in a region. `site` reaches them, or is NULL. */
ArrayName name_array(const Scene *scene, const Site *site, const Region *region, gint64 offset,
                     guint size);
gint64 array_index(const ArrayName *array, gint64 offset);
gint64 array_length(const ArrayName *array);
Phrase say_element(const ArrayName *array, gint64 offset, guint size); /* "tile[3][17].x" */
const char *say_space(const Region *region); /* "shared ", "local ", "constant " or "" */

/* The value of an integer or pointer parameter; FALSE for one of any other type. */
gboolean parameter_value(const Scene *scene, guint index, CTypeKind kind, gint64 *value);
const char *parameter_name(const Scene *scene, guint index);

/* Adds a place, unless the finding has that line already or is long enough. */
void add_other_place(Finding *finding, const char *file, int line, const char *label);
/* Adds the host line that allocated the array, if that is known. */
void add_allocation(Finding *finding, const ArrayName *array);
/* Sets the likely cause and what to try. Returns the finding. */
Finding *advise(Finding *finding, Phrase cause, Phrase advice);
/* Says who made the mistake, and in which launch. */
void sign_finding(const Scene *scene, Finding *finding, ThreadId first, guint64 count);
