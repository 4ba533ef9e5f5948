/* workload.h - what a launch asks of a GPU, counted on a few of its blocks and scaled to the grid. */
#pragma once
#include "trace/events.h"

enum {
    WORKLOAD_SAMPLES = 6
};

typedef struct {
    guint64 blocks, sampled_blocks;
    guint threads, shared_size; /* per block */

    double bytes;     /* of global memory read plus written, each byte once: the "B" of GB/s */
    double footprint; /* bytes in the sectors that are touched at all */
    double dram_bytes; /* in the sectors read, plus in those written */
    double l2_sectors, l2_requests; /* what leaves the SMs: stores, and a block's first reads */
    double wavefronts;              /* passes through L1 and shared memory */
    double instructions;            /* warp instructions, slow ones counted several times */
    double doubles;                 /* of those, on doubles */
    double hottest_atomics;         /* on the busiest sector of global memory */

    /* The chain of steps in a block that must each wait for the one before. */
    double chain_cycles; /* without the waits for global memory */
    double chain_loads;  /* how many of those waits there are */
    double longest_block; /* the slowest block's share of work, against the mean */
} Workload;

/* An observer that counts. It picks its blocks itself, so it can watch any launch, trials too. */
typedef struct WorkloadCounter WorkloadCounter;

WorkloadCounter *workload_counter_new(void);
void workload_counter_free(WorkloadCounter *counter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WorkloadCounter, workload_counter_free)

Observer *workload_observer(WorkloadCounter *counter);
Workload workload_counted(const WorkloadCounter *counter); /* once the launch has ended */

/* The blocks that the counter looks at, rising, for SimLaunch.watched. Returns how many. */
guint workload_samples(guint64 blocks, guint64 samples[WORKLOAD_SAMPLES]);
