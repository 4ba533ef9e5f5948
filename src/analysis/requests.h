/* requests.h - what one warp's load, store or atomic costs the memory system. */
#pragma once
#include "analysis/subject.h"

enum {
    SECTOR_SIZE = 32,
    BANK_COUNT = 32,
    BANK_WIDTH = 4,
};

typedef struct {
    AccessKind kind;
    LaneMask active;
    guint size;                   /* bytes per lane; addresses are multiples of it */
    guint64 addresses[WARP_SIZE]; /* shared: offsets in the block's shared memory */
} Request;

/* The cost of one request, or the sum over many. */
typedef struct {
    guint64 requests, lanes;
    guint64 bytes;         /* global: asked for; lanes with one address count once */
    guint64 sectors;       /* global: 32-byte sectors moved */
    guint64 least_sectors; /* global: what those bytes would fill if they lay side by side */
    guint64 wavefronts;    /* shared: passes through the banks */
    guint64 conflicts;     /* shared: passes that bank conflicts added */
} Traffic;

void request_of(const AccessEvent *access, Request *request);

Traffic request_global_cost(const Request *request);
Traffic request_shared_cost(const Request *request);

/* How many neighbouring lanes the banks serve together: 32, or 16 or 8 for wide types. */
guint request_shared_group(const Request *request);
/* Gives each active lane of such a group its wavefront, from 0, and returns how many there are. */
guint request_shared_turns(const Request *request, LaneMask lanes, guint8 turns[WARP_SIZE]);

void traffic_add(Traffic *sum, const Traffic *part);

/* The sectors or wavefronts that a better layout would save. */
static inline guint64 traffic_waste(const Traffic *traffic) {
    return traffic->conflicts + traffic->sectors - traffic->least_sectors;
}
