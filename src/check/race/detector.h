/* detector.h - finds the pairs of accesses that nothing orders, in an ordered pass. */
#pragma once
#include "check/race/order.h"

typedef struct Detector Detector;
typedef struct Watch Watch; /* one running block; begins with a FALSE gboolean */

/* Sets *contested once it has found two accesses that nothing orders. */
Detector *detector_new(const LaunchInfo *launch, gboolean *contested);
void detector_free(Detector *detector);

Watch *detector_block_begin(Detector *detector, guint64 index);
void detector_block_end(Watch *watch);
BlockOrder *detector_order(Watch *watch);
void detector_access(Watch *watch, const AccessEvent *event);

const GPtrArray *detector_contests(const Detector *detector); /* Contest, in the order found */
