/* races.h - the observer that finds races in shared and global memory.
 * In a trial it tries for a quick proof that there is none (proof.h). Where that fails, the ordered
 * pass finds each pair of accesses that nothing orders (detector.h). */
#pragma once
#include "check/scene.h"

typedef struct Races Races; /* begins with an Observer */

Races *races_new(const Scene *scene);
void races_free(Races *races);

/* With `out_of_step`, a barrier or mask was wrong, and races within a block follow from that. */
void races_report(Races *races, gboolean out_of_step, Findings *findings);
/* Did a read on this line run ahead of the write that it needed? */
gboolean races_explain(const Races *races, const Region *region, const Site *site);
