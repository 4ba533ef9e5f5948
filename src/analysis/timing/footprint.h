/* footprint.h - which bytes of global memory a block has read and written, by 128-byte line. */
#pragma once
#include "analysis/requests.h"
#include "analysis/timing/workload.h"

typedef struct Footprint Footprint;

Footprint *footprint_new(void);
void footprint_free(Footprint *footprint);

/* What a request has to fetch from L2 or send there. A block's second read of a sector is taken to
 * find it in L1. */
typedef struct {
    guint lines_asked;
    guint lines, sectors;
} Fetch;

/* A line that is new stands for *weight lines, which is read only by footprints_scale. */
Fetch footprint_add(Footprint *footprint, const Region *region, const Request *request,
                    const double *weight);

/* Fills in the workload's bytes, dram_bytes and footprint from the footprints of
 * its samples, the first of which is block 0's. */
void footprints_scale(Footprint *const *samples, Workload *workload);
