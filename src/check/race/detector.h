/* detector.h - finds the pairs of accesses that nothing orders, in an ordered pass. */
#pragma once
#include "check/race/order.h"

typedef struct Detector Detector;
typedef struct BlockState BlockState; /* one running block; begins with a FALSE gboolean */

/* Sets *found_race once it has found two accesses that nothing orders. */
Detector *detector_new(const LaunchInfo *launch, gboolean *found_race);
void detector_free(Detector *detector);

BlockState *detector_block_begin(Detector *detector, guint64 index);
void detector_block_end(BlockState *block);
BlockOrder *detector_order(BlockState *block);
void detector_access(BlockState *block, const AccessEvent *event);

/* ArrayConflicts, in the order found. */
const GPtrArray *detector_conflicts(const Detector *detector);
/* FALSE if it left accesses out, because a stamp had no room for their place or clock. */
gboolean detector_is_complete(const Detector *detector);
