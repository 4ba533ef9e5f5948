/* counter.h - the raw counts that counter.c gathers and counts.c arranges. */
#pragma once
#include "analysis/counts.h"

/* One site's counts. The parts that few sites have are made when first needed. */
typedef struct {
    guint64 warps, lanes, absent_lanes;
    AccessSite *global, *shared;
    BranchSite *branch;
} SiteCounts;

struct Counter {
    Observer observer;
    const Subject *subject;
    CountParts parts;
    LaunchInfo launch;    /* of the last pass; only its module and kernel outlive it */
    GPtrArray *workers;   /* of this pass */
    GArray *sites;        /* SiteCounts of the finished launches */
    GArray *descriptions; /* InstructionSite per site, without counts */
    guint64 launches, blocks, busy_threads, most_accesses;
};

/* Frees all but the reference to the module. */
void counter_free(Counter *counter);
