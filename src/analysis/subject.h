/* subject.h - a launch that has happened, as an analysis sees it: a shape, and a way to see it
 * again. Facts outlive the replay that gave them, so they point to no site or region. Their strings
 * are interned: compare them by address and never free them. */
#pragma once
#include "ptx/debug.h"
#include "trace/events.h"

typedef struct {
    const char *file;
    int line;
} CodePlace;

CodePlace code_place(const Site *site);

static inline gboolean code_place_equal(CodePlace a, CodePlace b) {
    return a.line == b.line && a.file == b.file;
}

/* `count` lanes (at least one) from `first` on. */
static inline LaneMask lane_range(guint first, guint count) {
    return ALL_LANES >> (WARP_SIZE - count) << first;
}

/* A value as the device holds it. */
typedef struct {
    PtxType type;
    guint64 bits;
} Scalar;

Scalar scalar_load(PtxType type, const void *bytes);
double scalar_real(Scalar scalar);
gint64 scalar_integer(Scalar scalar);             /* of an integer type, with its sign extended */
Scalar scalar_of_real(PtxType type, double real); /* a double, or else a float */
Scalar scalar_widen(Scalar scalar);               /* the same value in 64 bits */

/* Ways to make one value of two. */
typedef enum {
    COMBINE_NONE, /* the second replaces the first */
    COMBINE_ADD,
    COMBINE_MAX,
    COMBINE_MIN,
    COMBINE_MULTIPLY,
    COMBINE_OR,
    COMBINE_AND,
    COMBINE_XOR,
    COMBINE_COUNT
} Combine;

Scalar scalar_combine(Combine how, Scalar a, Scalar b); /* of one type, and rounded to it */
Combine combine_of_opcode(const char *opcode);          /* "add", "max", ... */
const char *combine_symbol(Combine how);                /* "+", "max" */
const char *combine_noun(Combine how);                  /* "sum", "maximum" */

/* An array in global or shared memory. An array of structs or vectors counts their components. */
typedef struct {
    const char *name;
    PtxType type;
    guint element_size;
    guint64 length;
    /* Its structs have members of several types. It then counts words of the smallest one's size,
     * and array_type_at tells what each holds. */
    gboolean mixed;
    int rank;          /* 0 for a single variable */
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
     * events, the steps that use them, and global writes. NULL, or FALSE, if it cannot. */
    gboolean (*probe)(const struct Subject *self, const Rerun *rerun);
    /* Fills in the type and shape that the student gave the global array of that name; may be NULL.
     */
    void (*describe)(const struct Subject *self, ArrayFacts *array);
    /* A line of source without its newline, to g_free; NULL if it is not at hand. */
    char *(*source_line)(const struct Subject *self, CodePlace place);
    void *data;
} Subject;

static inline guint subject_warps(const Subject *subject) {
    return (dim3_volume(subject->block) + WARP_SIZE - 1) / WARP_SIZE;
}

/* Probes if the subject has them, else a replay; *from_gpu says which. */
gboolean subject_observe(const Subject *subject, const Rerun *rerun, gboolean *from_gpu,
                         GError **error);

/* What is known of the array that an access reaches: from the student, else from the debug
 * information, else from the access itself. `subject` may be NULL. */
ArrayFacts array_facts(const Subject *subject, const PtxModule *module, const AccessEvent *access);

/* Of the member that starts at an element of a mixed array; PTX_NO_TYPE if none does. */
PtxType array_type_at(const ArrayFacts *array, const CType *declared, guint64 element);

/* Global memory that the student named: not from malloc in a kernel, nor the compiler's tables. */
gboolean region_is_global_array(const Region *region);

gboolean launch_info_has_shuffles(const LaunchInfo *launch); /* or votes, in its code */

/* The `clean` hook of an observer that judges nothing, and so can watch all cores at once. */
gboolean observer_is_always_clean(Observer *self);
/* An `undefined` hook that only makes the simulator follow which values are defined. */
void observer_ignores_undefined(void *state, const UndefinedEvent *event);
