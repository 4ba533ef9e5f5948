/* workload.h - what a launch asks of a GPU, counted on a few of its blocks and scaled up. */
#pragma once
#include "trace/events.h"

enum {
    WORKLOAD_SAMPLES = 6,
    WORKLOAD_MOST_SAMPLES = 96,
};

/* Steps that must each wait for the one before. */
typedef struct {
    double cycles; /* without the waits for what L1 does not hold */
    double misses; /* how many of those waits there are */
} Chain;

/* What keeps each part of an SM busy, in its cycles. */
typedef struct {
    double l2, l1, instructions;
    double doubles;   /* warp instructions on doubles, whose cost depends on the GPU */
    double scattered; /* bytes of device memory that its scattered accesses move if they miss L2 */
    Chain chain;
} BlockWork;

typedef struct {
    guint64 blocks, sampled_blocks;
    guint threads, shared_size; /* per block */
    BlockWork mean;
    Chain longest;
    gboolean uneven; /* the samples differ so much that more of them would help */

    double bytes;        /* of global memory read plus written, each once: the B of GB/s */
    double dram_bytes;   /* the same in the whole pieces that device memory moves */
    double footprint;    /* what the caches would have to hold */
    double atomic_queue; /* cycles of atomics at the busiest stretch of global memory */
} Workload;

/* An observer that counts. It picks its blocks itself, so it can watch any launch, trials too. */
typedef struct WorkloadCounter WorkloadCounter;

WorkloadCounter *workload_counter_new(void);
void workload_counter_free(WorkloadCounter *counter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WorkloadCounter, workload_counter_free)

Observer *workload_observer(WorkloadCounter *counter);
Workload workload_counted(const WorkloadCounter *counter); /* once the launch has ended */

/* Makes the counter look at up to `count` blocks of a grid, and gives their indices, rising, for
 * SimLaunch.watched. Without this call it looks at WORKLOAD_SAMPLES. */
const guint64 *workload_choose(WorkloadCounter *counter, guint64 blocks, guint *count);
