/* counts.h - a profiler's counters for a whole launch, by instruction and by source line.
 * Instructions are PTX instructions, counted once per warp. */
#pragma once
#include "analysis/requests.h"
#include "analysis/subject.h"

/* What to count; the rest stays zero and costs nothing. */
typedef enum {
    COUNT_ACCESSES = 1 << 0,
    COUNT_INSTRUCTIONS = 1 << 1, /* also barriers, shuffles and votes */
    COUNT_BRANCHES = 1 << 2,
    COUNT_THREADS = 1 << 3,
    COUNT_PROFILE = COUNT_ACCESSES | COUNT_INSTRUCTIONS,
    COUNT_DIVERGENCE = COUNT_BRANCHES | COUNT_INSTRUCTIONS,
} CountParts;

enum {
    ACCESS_KINDS = ACCESS_ATOMIC + 1
};

/* A load, store or atomic instruction, in one space. */
typedef struct {
    CodePlace place;
    PtxSpace space; /* PTX_GLOBAL or PTX_SHARED */
    AccessKind kind;
    Traffic traffic;
    /* The first of its most wasteful requests. */
    Request example;
    guint64 example_waste, example_block;
    guint example_warp;
    ArrayFacts array; /* that the example's first lane reached */
    guint64 array_address;
} AccessSite;

typedef struct {
    CodePlace place;
    guint64 executions, divergent; /* by warps */
    guint64 idle_lanes;            /* summed over the instructions that it made lanes sit out */
    gboolean several;              /* it adds up more than one instruction, as `a && b` has */
    gboolean in_library; /* inside a function such as sinf, not in the student's own code */
    /* The first divergent execution. Lines are where each side goes on; 0 if it returns. */
    guint64 example_block;
    guint example_warp;
    LaneMask active, taken;
    int taken_line, other_line;
} BranchSite;

typedef struct {
    CodePlace place;
    const PtxInstruction *instruction;
    guint64 warps, lanes; /* executions, and their active lanes */
} InstructionSite;

typedef struct {
    guint64 instructions, lanes; /* lane use is lanes / (32 * instructions) */
    guint64 absent_lanes;        /* of the unused, those that a block's last warp never had */
    Traffic global[ACCESS_KINDS], shared[ACCESS_KINDS];
    guint64 branches, divergent;       /* the student's own */
    guint64 barriers, shuffles, votes; /* instructions, so once per warp */
} Tally;

typedef struct {
    CodePlace place;
    Tally tally;
} LineTally;

typedef struct {
    PtxModule *module;
    const PtxFunction *kernel;
    Dim3 grid, block;
    guint64 launches, blocks; /* that were watched */
    Tally total;
    GArray *lines;        /* LineTally, by file and line */
    GArray *accesses;     /* AccessSite, by line, then in program order; only those that ran */
    GArray *branches;     /* BranchSite, likewise */
    GArray *instructions; /* InstructionSite, likewise */
    /* COUNT_THREADS: threads that touched global memory, and the most accesses by one of them. */
    guint64 busy_threads, most_accesses;
} Counts;

Counts *counts_find(const Subject *subject, ReplayBuild build, CountParts parts, GError **error);
void counts_free(Counts *counts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counts, counts_free)

/* For callers that launch for themselves. A counter adds up every launch that it watches, which
 * must all be of one kernel of one SimModule. It works on all cores. `subject` may be NULL. */
typedef struct Counter Counter;

Counter *counter_new(const Subject *subject, CountParts parts);
Observer *counter_observer(Counter *counter);
Counts *counter_finish(Counter *counter); /* frees the counter */

/* All zero if nothing ran there. Of two files with that line, the one that ran more counts. */
Tally counts_of_line(const Counts *counts, int line);

/* Of that line, or with 0 of all. An AccessSite adds up the instructions that a line has for one
 * array, and a BranchSite a line's branches. Those in a library call stay apart, and are left out
 * unless they split. */
GArray *counts_line_accesses(const Counts *counts, int line);
GArray *counts_line_branches(const Counts *counts, int line);

/* Each adds the counts, and keeps the better example. */
void access_site_add(AccessSite *sum, const AccessSite *part);
void branch_site_add(BranchSite *sum, const BranchSite *part);

/* Of all the lanes of all the launch's instructions. */
double counts_lane_share(const Counts *counts, guint64 lanes);

/* Loads, stores and atomics together. */
Traffic traffic_total(const Traffic by_kind[ACCESS_KINDS]);
double tally_lane_use(const Tally *tally);         /* 0 to 1; 1 if nothing ran */
double traffic_bytes_used(const Traffic *traffic); /* the share of the sectors' bytes, likewise */
