/* subject.h - a launch that has happened, as an analysis sees it: a shape, and a way to see it
 * again. Facts outlive the replay that gave them, so they point to no site or region. Their strings
 * are interned: compare them by address and never free them. */
#pragma once
#include "trace/events.h"

typedef struct {
    const char *file;
    int line;
} CodePlace;

CodePlace code_place(const Site *site);

static inline gboolean code_place_equal(CodePlace a, CodePlace b) {
    return a.line == b.line && a.file == b.file;
}

/* A value as the device holds it. */
typedef struct {
    PtxType type;
    guint64 bits;
} Scalar;

Scalar scalar_load(PtxType type, const void *bytes);
double scalar_real(Scalar scalar);
gint64 scalar_integer(Scalar scalar); /* of an integer type, with its sign extended */

/* An array in global or shared memory. An array of structs or vectors counts their components. */
typedef struct {
    const char *name;
    PtxType type;
    guint element_size;
    guint64 length;
    int rank;
    guint64 extent[3]; /* outermost first */
} ArrayFacts;

typedef enum {
    REPLAY_AS_LAUNCHED,
    REPLAY_FAITHFUL,
    REPLAY_OPTIMISED,
} ReplayBuild;

typedef struct {
    ReplayBuild build;
    Observer *observer;
    const guint64 *blocks; /* the only ones to watch, rising; with block_count 0, all */
    guint block_count;
} Rerun;

typedef struct Subject {
    const char *kernel;
    Dim3 grid, block;
    gboolean (*replay)(const struct Subject *self, const Rerun *rerun, GError **error);
    /* Runs the kernel on the GPU with probes, and sends the observer what they recorded: `sync`
     * events, and `access` events for global stores and atomics. NULL, or FALSE, if it cannot. */
    gboolean (*probe)(const struct Subject *self, const Rerun *rerun);
    /* Fills in the type and shape that the student gave a global array; may be NULL. */
    void (*describe)(const struct Subject *self, const Region *region, ArrayFacts *array);
    /* A line of source without its newline, to g_free; NULL if it is not at hand. */
    char *(*source_line)(const struct Subject *self, CodePlace place);
    void *data;
} Subject;

/* What is known of the array that an access reaches: from the student, else from the debug
 * information, else from the access itself. `subject` may be NULL. */
ArrayFacts array_facts(const Subject *subject, const PtxModule *module, const AccessEvent *access);
