/* occupancy.c - the arithmetic of CUDA's occupancy calculator, for sm_70 and later. */
#include "analysis/timing/occupancy.h"

#include "trace/site.h"

enum {
    PARTITIONS = 4,      /* an SM's quarters: a warp's registers all lie in one */
    REGISTER_UNIT = 256, /* a warp gets registers in multiples of this */
};

static int round_up(int number, int unit) {
    return (number + unit - 1) / unit * unit;
}

Occupancy occupancy_of(const SmLimits *sm, int threads, int registers, int shared) {
    int warps = round_up(threads, WARP_SIZE) / WARP_SIZE;
    int warp_registers = round_up(registers * WARP_SIZE, REGISTER_UNIT);
    int shared_unit = sm->capability >= 80 ? 128 : 256;
    Occupancy found = {.takes = {warps * WARP_SIZE, 1, warps * warp_registers,
                                 round_up(shared + sm->shared_reserved, shared_unit)},
                       .has = {sm->threads, sm->blocks, sm->registers, sm->shared},
                       .most_warps = sm->threads / WARP_SIZE};
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        found.allows[resource] =
            found.takes[resource] ? found.has[resource] / found.takes[resource] : G_MAXINT;
    if (warp_registers)
        found.allows[RESOURCE_REGISTERS] =
            sm->registers / PARTITIONS / warp_registers * PARTITIONS / warps;
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        if (found.allows[resource] < found.allows[found.limiting])
            found.limiting = resource;
    found.blocks = found.allows[found.limiting];
    found.warps = found.blocks * warps;
    return found;
}
