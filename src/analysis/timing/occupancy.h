/* occupancy.h - how many blocks of a kernel one SM holds at once, and what stops it holding more. */
#pragma once
#include "analysis/timing/models.h"

typedef enum {
    ROOM_THREADS,
    ROOM_BLOCKS,
    ROOM_REGISTERS,
    ROOM_SHARED,
    ROOM_COUNT
} Room;

typedef struct {
    int takes[ROOM_COUNT];  /* per block, rounded up as the SM hands each out */
    int has[ROOM_COUNT];    /* per SM */
    int allows[ROOM_COUNT]; /* blocks; G_MAXINT if a block takes none */
    Room limiting;          /* the first that allows the fewest */
    int blocks, warps, most_warps;
} Occupancy;

/* `registers` is per thread, `shared` the static and dynamic bytes per block. */
Occupancy occupancy_of(const SmLimits *sm, int threads, int registers, int shared);
