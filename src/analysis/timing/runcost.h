/* runcost.h - what a straight run of PTX instructions costs one warp. */
#pragma once
#include "trace/events.h"

typedef struct {
    double instructions; /* SM cycles of issue */
    double doubles, shuffles;
    double cycles; /* along the longest chain of dependent instructions, if L1 holds everything */
    double loads;  /* global loads along the chain with the most */
} RunCost;

RunCost run_cost(const RunEvent *run);
